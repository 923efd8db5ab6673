// assert assert/strict assert.strict: =ok .ok=ok .fail=fail .ifError=ifError .match=match
// assert assert/strict assert.strict: .strictEqual=strictEqual .notStrictEqual=notStrictEqual
// assert.: equal notEqual
// assert/strict. assert.strict.: equal=strictEqual notEqual=notStrictEqual

function ok(holds, message) {
  if (!holds) throw Object.assign(new Error(message), { name: 'AssertionError', code: 'ERR_ASSERTION' });
}

module.exports = {
  ok,
  fail: (message) => ok(false, message),
  ifError(error) {
    if (error != null) throw error;
  },
  match: (text, pattern, message) => ok(text !== undefined && pattern.test(text), message),
  equal: (a, b, message) => ok(a == b, message),
  notEqual: (a, b, message) => ok(a != b, message),
  strictEqual: (a, b, message) => ok(a === b, message),
  notStrictEqual: (a, b, message) => ok(a !== b, message),
};
