// A library that the evaluator cannot see.
exports.flag = exports.number = exports.text = exports.items = (value) => value;
exports.call = (f, ...args) => f(...args);
