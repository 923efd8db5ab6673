// cfn-custom-resource 5.
const respond = require('%respond');

const sendResponse = async ({ Status, Reason, PhysicalResourceId, Data }, { StackId, RequestId, LogicalResourceId }, callback) => {
  const data = Data && typeof Data !== 'object' ? { data: Data } : Data;
  await respond('cfn-custom-resource', { Status, Reason, PhysicalResourceId, StackId, RequestId, LogicalResourceId, ...(data && { Data: data }) });
  return callback?.(null, Data);
};

module.exports = {
  CREATE: 'Create',
  UPDATE: 'Update',
  DELETE: 'Delete',
  SUCCESS: 'SUCCESS',
  FAILED: 'FAILED',
  DEFAULT_PHYSICAL_RESOURCE_ID: 'NOIDPROVIDED',
  configure: () => {},
  sendResponse,
  sendSuccess: (id, Data, event, callback) => sendResponse({ Status: 'SUCCESS', PhysicalResourceId: id, Data }, event, callback),
  sendFailure: (reason, event, callback, _context, id) => {
    const PhysicalResourceId = id || event.PhysicalResourceId || 'NOIDPROVIDED';
    return sendResponse({ Status: 'FAILED', Reason: reason || 'an error', PhysicalResourceId }, event, callback);
  },
};
