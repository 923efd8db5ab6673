// @middy/cloudformation-response 7. It fills in what the handler returns, and sends nothing.
const complete = (request, response) => {
  const { StackId, RequestId, LogicalResourceId, PhysicalResourceId } = request.event;
  const defaults = { Status: 'SUCCESS', StackId, RequestId, LogicalResourceId };
  request.response = { ...defaults, PhysicalResourceId: PhysicalResourceId ?? request.context.logStreamName, ...response };
};

module.exports = () => ({
  after: (request) => complete(request, request.response),
  onError: (request) => complete(request, { Status: 'FAILED', Reason: request.error.message }),
});
