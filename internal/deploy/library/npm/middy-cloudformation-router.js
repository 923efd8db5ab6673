// @middy/cloudformation-router 7.
module.exports = (options) => (event, context) => {
  const routes = Array.isArray(options) ? options : options.routes;
  const route = routes.findLast(({ requestType }) => requestType === event.RequestType);
  if (route) return route.handler(event, context, {});
  if (options.notFoundResponse) return options.notFoundResponse({ requestType: event.RequestType });
  throw new Error('there is no route');
};
