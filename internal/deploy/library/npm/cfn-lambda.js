// cfn-lambda 5. Schemas are taken to hold, and an Update to change some property.
const respond = require('%respond');
const unmodelled = require('cfn-lambda/internals');

module.exports = (resource) => (event, context) => {
  if (resource.LongRunning) return unmodelled.LongRunning(resource, event, context);

  const { RequestType, StackId, RequestId, LogicalResourceId, PhysicalResourceId: id } = event;
  const { ResourceProperties: properties, OldResourceProperties: old } = event;
  const reply = (error, newId, data) => {
    const PhysicalResourceId = newId || id || `${StackId}/${LogicalResourceId}/${RequestId}`;
    const outcome = error ? { Status: 'FAILED', Reason: String(error), Data: data } : { Status: 'SUCCESS', Data: data || old };
    respond('cfn-lambda', { ...outcome, PhysicalResourceId, StackId, RequestId, LogicalResourceId });
  };
  const run = (name, ...args) => {
    if (resource[name]) {
      resource[name](...args, reply);
      return;
    }
    resource[`Async${name}`](...args).then(
      (result) => reply(null, result?.PhysicalResourceId, result?.FnGetAttrsDataObj),
      () => reply('an error'),
    );
  };

  const objection = resource.Validate?.(properties);
  if (objection) {
    reply(RequestType === 'Delete' ? null : objection);
  } else if (RequestType === 'Delete') {
    run('Delete', id, properties);
  } else if (RequestType === 'Create' || resource.TriggersReplacement?.some((key) => properties[key] !== old[key])) {
    run('Create', properties);
  } else {
    run('Update', id, properties, old);
  }
  return undefined;
};

Object.assign(module.exports, {
  SDKAlias: (options) => (...args) => unmodelled.SDKAlias(options, ...args),
  Environment: unmodelled.Environment,
  JSONDeepEquals: require('util').isDeepStrictEqual,
});
