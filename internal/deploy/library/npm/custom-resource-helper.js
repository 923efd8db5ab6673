// custom-resource-helper 1. Its time-out is a watchdog, and is left out.
const respond = require('%respond');

exports.customResourceHelper = (makeHandlers) => async (event, context) => {
  const { RequestType, StackId, RequestId, LogicalResourceId } = event;
  let outcome;
  try {
    const handlers = await makeHandlers(console);
    const returned = await handlers[`on${RequestType}`]?.(event, context, console);
    const result = RequestType === 'Delete' ? undefined : returned;
    outcome = { Status: 'SUCCESS', PhysicalResourceId: result?.physicalResourceId || 'None', Data: result?.responseData || {} };
  } catch {
    outcome = { Status: 'FAILED', Reason: 'an error', PhysicalResourceId: 'None' };
  }
  await respond('custom-resource-helper', { ...outcome, StackId, RequestId, LogicalResourceId });
};
exports.camelizeKeys = require('lodash').mapKeys;
