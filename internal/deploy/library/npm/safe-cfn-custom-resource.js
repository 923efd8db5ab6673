// safe-cfn-custom-resource 1. Its time-out is a watchdog, and is left out.
const { sendSuccess, sendFailure } = require('cfn-custom-resource');

module.exports = (initialise) => async (event, context) => {
  try {
    const resource = await initialise();
    const result = await resource[event.RequestType.toLowerCase()](event, context);
    await sendSuccess(result?.id || event.PhysicalResourceId, result?.data, event);
  } catch (error) {
    await sendFailure(error, event);
    throw error;
  }
};
