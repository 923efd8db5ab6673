// @middy/core 1 to 7. Its early time-out is a watchdog, and is left out.
module.exports = (given) => {
  let inner = typeof given === 'function' ? given : () => {};
  const steps = { before: [], after: [], onError: [] };

  // A step that returns something ends the request with it.
  const endsEarly = async (phase, request) => {
    for (const step of steps[phase]) {
      const early = await step(request);
      if (early !== undefined) {
        request.response = early;
        return true;
      }
      if ('earlyResponse' in request) {
        request.response = request.earlyResponse;
        return true;
      }
    }
    return false;
  };

  const handler = async (event, context) => {
    const request = { event, context, response: undefined, error: undefined, internal: {} };
    try {
      if (!(await endsEarly('before', request))) {
        request.response = await inner(request.event, request.context, {});
        await endsEarly('after', request);
      }
    } catch (error) {
      request.response = undefined;
      request.error = error;
      await endsEarly('onError', request);
      if (request.response === undefined) throw request.error;
    }
    return request.response;
  };

  const adding = (add) => (step) => {
    if (step) add(step);
    return handler;
  };
  handler.before = adding((step) => steps.before.push(step));
  handler.after = adding((step) => steps.after.unshift(step));
  handler.onError = adding((step) => steps.onError.unshift(step));
  handler.handler = adding((replacement) => { inner = replacement; });
  handler.use = (middlewares) => {
    for (const { before, after, onError } of require('%listOf')(middlewares)) {
      handler.before(before).after(after).onError(onError);
    }
    return handler;
  };
  return handler;
};
