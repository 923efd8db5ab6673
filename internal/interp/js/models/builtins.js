// Object.: groupBy
// Map.: groupBy=groupInMap
// Array.: fromAsync
// Promise.: try=attempt
// Reflect.: get has set deleteProperty defineProperty construct
// String.: raw
// Set().: union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom
// %: iterate iterateAsync

function groupInMap(items, keyOf) {
  const groups = new Map();
  [...items].forEach((item, position) => {
    const key = keyOf(item, position);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  });
  return groups;
}

module.exports = {
  groupInMap,
  groupBy: (items, keyOf) => Object.fromEntries(groupInMap(items, keyOf)),
  async fromAsync(items, convert = (item) => item) {
    const all = [];
    for await (const item of items) all.push(await convert(item, all.length));
    return all;
  },
  attempt: async (work, ...args) => work(...args),
  get: (target, key) => target[key],
  has: (target, key) => key in target,
  set: (target, key, value) => ((target[key] = value), true),
  deleteProperty: (target, key) => (delete target[key], true),
  defineProperty: (target, key, descriptor) => (Object.defineProperty(target, key, descriptor), true),
  construct: (Class, args) => new Class(...args),
  raw: (texts, ...values) => texts.raw.reduce((whole, text, position) => `${whole}${values[position - 1]}${text}`),
  union(other) {
    return new Set([...this, ...other.keys()]);
  },
  intersection(other) {
    return new Set([...this].filter((item) => other.has(item)));
  },
  difference(other) {
    return new Set([...this].filter((item) => !other.has(item)));
  },
  symmetricDifference(other) {
    return this.difference(other).union(new Set(other.keys()).difference(this));
  },
  isSubsetOf(other) {
    return [...this].every((item) => other.has(item));
  },
  isSupersetOf(other) {
    return [...other.keys()].every((item) => this.has(item));
  },
  isDisjointFrom(other) {
    return ![...this].some((item) => other.has(item));
  },
  *iterate(iterator) {
    for (let step = iterator.next(); !step.done; step = iterator.next()) yield step.value;
  },
  async *iterateAsync(iterator) {
    for (let step = await iterator.next(); !step.done; step = await iterator.next()) yield step.value;
  },
};
