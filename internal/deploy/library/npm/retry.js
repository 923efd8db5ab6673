// The packages that try a function until it succeeds. One attempt stands for all: it succeeds, or its error is the last.
const attempt = async (work) => work(require('%retryArgument'), 1);

module.exports = (first, second) => attempt(typeof first === 'function' ? first : second);
Object.assign(module.exports, { retry: attempt, backOff: attempt, AbortError: Error });
