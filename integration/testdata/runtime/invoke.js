// Runs one request through a Node handler, with stand-ins for Lambda and the AWS SDK.
// Usage: invoke.js BUNDLE EVENT FAILING_CALL NODE_VERSION inline|packaged. Each AWS call is printed as "call NAME".
const http = require("http");
const Module = require("module");
const { writeSync } = require("fs");

const [bundle, eventText, failing, nodeVersion, packaging] = process.argv.slice(2);

// Lambda freezes the process as soon as the invocation has finished.
const freeze = () => process.exit(0);
setTimeout(freeze, 20000).unref(); // the function's timeout
process.on("uncaughtException", (error) => {
  writeSync(1, `ended with ${error}\n`);
  freeze();
});

// An API result that has every key.
const anything = new Proxy({}, {
  get(_, key) {
    if (key === "then") return undefined;
    if (key === "toJSON" || key === Symbol.toPrimitive) return () => "value";
    if (key === "DBInstanceStatus") return "available";
    return key === "id" ? "value" : anything;
  },
});

function perform(call, callback) {
  writeSync(1, `call ${call}\n`);
  const outcome = new Promise((resolve, reject) =>
    setImmediate(() => (call === failing ? reject(Object.assign(new Error(call), { name: "AccessDenied" })) : resolve(anything))));
  if (typeof callback !== "function") return Object.assign(outcome, { promise: () => outcome });
  outcome.then((result) => setImmediate(callback, null, result), (error) => setImmediate(callback, error));
}

function clientClass(service) {
  return function () {
    return new Proxy({}, {
      get: (_, method) => (input, callback) => perform(`${service}.${method === "send" ? input.operation : method}`, callback),
    });
  };
}

function sdk(service) {
  const member = (name) => (name.endsWith("Command")
    ? class { operation = name.replace(/Command$/, ""); }
    : clientClass(service ?? name.toLowerCase()));
  // A bundler copies only the names that a module lists, but keeps its prototype.
  return Object.create(new Proxy({}, { get: (_, name) => (name === "__esModule" ? false : member(String(name))) }));
}

function responseModule(returnsPromise) {
  const send = (event, context, Status, Data, id) => {
    const body = JSON.stringify({ Status, Data, PhysicalResourceId: id || context.logStreamName });
    const sent = new Promise((resolve) => http.request(event.ResponseURL, { method: "PUT" }, (res) => resolve(res.resume())).end(body));
    return returnsPromise ? sent : void sent.then(context.done);
  };
  return { send, SUCCESS: "SUCCESS", FAILED: "FAILED" };
}

const load = Module._load;
Module._load = (name, ...rest) => {
  if (/^(node:)?https$/.test(name)) return http;
  if (name === "aws-sdk") return sdk();
  if (name.startsWith("@aws-sdk/client-")) return sdk(name.slice("@aws-sdk/client-".length));
  if (name.includes("cfn-response")) return responseModule(packaging === "inline" || name !== "cfn-response");
  return load(name, ...rest);
};
const realFetch = fetch;
globalThis.fetch = (url, options) =>
  new URL(url).hostname === "127.0.0.1" ? realFetch(url, options) : Promise.reject(new Error(`not on loopback: ${url}`));
Promise.withResolvers ??= () => { // the test may run on a Node that is older than Lambda's
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};
globalThis.require = Module.createRequire(bundle);

const context = {
  logStreamName: "the-log-stream", awsRequestId: "the-invocation", getRemainingTimeInMillis: () => 30000,
  done: freeze, succeed: freeze, fail: freeze,
};
const loading = bundle.endsWith(".mjs") ? import(bundle) : Promise.resolve().then(() => require(bundle));
loading.then(({ handler }) => {
  const result = handler(JSON.parse(eventText), context, () => {});
  if (typeof result?.then === "function" || nodeVersion >= 24) Promise.resolve(result).then(freeze, freeze);
});
