// lodash. lodash/ lodash- lodash-es. lodash-es/: set merge defaults assign assignIn=assign extend=assign
// lodash. lodash/ lodash- lodash-es. lodash-es/: pick omit pickBy omitBy mapValues isNil isUndefined once

const isNested = (value) => value?.constructor === Object;
const kept = (object, test) => Object.fromEntries(Object.entries(object ?? {}).filter(([key, value]) => test(value, key)));

function merge(target, ...sources) {
  for (const source of sources) {
    const earlier = { ...target };
    Object.assign(target, source);
    for (const key of Object.keys(earlier)) {
      if (target[key] === undefined) target[key] = earlier[key];
      else if (target[key] !== earlier[key] && isNested(earlier[key]) && isNested(target[key])) target[key] = merge(earlier[key], target[key]);
    }
  }
  return target;
}

module.exports = {
  set(object, path, value) {
    const keys = Array.isArray(path) ? path : path.split('.');
    keys.slice(0, -1).reduce((owner, key) => (owner[key] ??= {}), object)[keys.at(-1)] = value;
    return object;
  },
  merge,
  defaults: (target, ...sources) => Object.assign(target, ...sources.reverse(), kept(target, (value) => value !== undefined)),
  assign: (target, ...sources) => Object.assign(target, ...sources),
  pick(object, ...paths) {
    const picked = {};
    for (const path of paths.flat()) {
      const [key] = path.split('.');
      if (object?.[key] !== undefined) picked[key] = object[key];
    }
    return picked;
  },
  omit(object, ...keys) {
    const rest = { ...object };
    for (const key of keys.flat()) delete rest[key];
    return rest;
  },
  pickBy: (object, test = (value) => value) => kept(object, test),
  omitBy: (object, test) => kept(object, (value, key) => !test(value, key)),
  mapValues: (object, convert) => Object.fromEntries(Object.entries(object ?? {})
    .map(([key, value]) => [key, typeof convert === 'function' ? convert(value, key) : value[convert]])),
  isNil: (value) => value == null,
  isUndefined: (value) => value === undefined,
  once(work) {
    let outcome;
    return function (...args) { return (outcome ??= [work.apply(this, args)])[0]; };
  },
};
