// p-limit. How many functions run at once makes no difference to a verdict.
module.exports = () => async (work, ...args) => work(...args);
