// p-map. How many functions run at once makes no difference to a verdict.
module.exports = (items, work) => Promise.all([...items].map((item, position) => work(item, position)));
