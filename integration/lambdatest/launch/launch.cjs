// Is loaded before Node's runtime client. It turns every connection to the stand-ins.
const net = require("node:net");

const { AWS_LAMBDA_RUNTIME_API, STAND_IN_PORT, STAND_IN_TLS_PORT } = process.env;
const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function (...args) {
  const [{ host, port }, listener] = Array.isArray(args[0]) ? args[0] : net._normalizeArgs(args);
  const standIn = this.encrypted ? STAND_IN_TLS_PORT : STAND_IN_PORT;
  const options = { host: "127.0.0.1", port: Number(`${host}:${port}` === AWS_LAMBDA_RUNTIME_API ? port : standIn) };
  return listener ? connect.call(this, options, listener) : connect.call(this, options);
};
