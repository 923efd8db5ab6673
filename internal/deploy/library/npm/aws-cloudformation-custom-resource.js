// aws-cloudformation-custom-resource 4 and 5. Its time-out is a watchdog, and is left out.
const respond = require('%respond');

// The package makes an entry for any name that is read, so a name that is not set has one too.
const describe = (event) => {
  const described = {};
  for (const [name, value] of Object.entries(event.ResourceProperties)) {
    const before = event.OldResourceProperties?.[name];
    described[name] = { value, before, get changed() { return before !== value; }, toString: () => value, valueOf: () => value };
  }
  return { ...require('aws-cloudformation-custom-resource/unset'), ...described };
};

exports.CustomResource = class {
  data = {};

  constructor(event, context, ...functions) {
    const [onCreate, onUpdate, onDelete] = functions.slice(-3);
    this.event = event;
    this.context = context;
    this.id = event.PhysicalResourceId;
    this.properties = describe(event);
    this.completion = this.#serve({ Create: onCreate, Update: onUpdate, Delete: onDelete }[event.RequestType]);
  }

  async #serve(work) {
    const { StackId, RequestId, LogicalResourceId, ResourceProperties } = this.event;
    let Status = 'SUCCESS';
    try {
      await work(this, console);
    } catch {
      Status = 'FAILED';
    }
    const PhysicalResourceId = this.id ?? ResourceProperties.name ?? this.context.logStreamName;
    const body = { Status, Reason: 'see the log', PhysicalResourceId, StackId, RequestId, LogicalResourceId, Data: this.data, NoEcho: this.noEcho };
    await respond('aws-cloudformation-custom-resource', body);
  }

  addResponseValue(key, value) { this.data[key] = value; }
  setPhysicalResourceId(id) { this.id = id; }
  getPhysicalResourceId() { return this.id; }
  setNoEcho(noEcho) { this.noEcho = noEcho; }
  getNoEcho() { return this.noEcho; }
  setLogger() {}
  done() { return this.completion; }
};
exports.StandardLogger = function () { return console; };
exports.LogLevel = { error: 0, warn: 1, info: 2, debug: 3 };
