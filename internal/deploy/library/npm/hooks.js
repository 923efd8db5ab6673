// What runs around the request of a client that has hooks. Unknown stands for all that is not followed.
module.exports = {
  async middleware(hooks, input, send, unknown) {
    const innermost = async () => ({ output: await send(), response: unknown.response });
    const handle = hooks.reduceRight((next, hook) => hook(next, unknown.context), innermost);
    return (await handle({ input, request: unknown.request })).output;
  },
  async interceptors(hooks, data, send, unknown) {
    const run = (stage, first, list) => list.filter(([own]) => own === stage).reduce((last, [, ...pair]) => last.then(...pair), first);
    const config = run('request', Promise.resolve({ ...unknown, data }), [...hooks].reverse());
    return run('response', config.then(({ headers }) => send()), hooks);
  },
};
