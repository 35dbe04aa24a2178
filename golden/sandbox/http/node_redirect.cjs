// Node.js 20 ignores the proxy variables, so its connections to other hosts are sent to the fixture server.
// TLS still names, and checks, the host that the code asked for.
const net = require("node:net");

const server = { host: "127.0.0.1", port: Number(process.env.GOLDGUARD_FIXTURE_PORT) };
const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|::1|::|0\.0\.0\.0)$/i;
const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function (...given) {
  // net.connect passes its arguments on as one array.
  const args = Array.isArray(given[0]) ? given[0] : given;
  const options = typeof args[0] === "object" ? args[0] : { host: args[1] };
  if (options?.path || typeof options?.host !== "string" || LOOPBACK.test(options.host)) {
    return connect.apply(this, given);
  }
  const onConnect = args.find((argument) => typeof argument === "function");
  return connect.call(this, { ...options, ...server, family: 4 }, onConnect);
};
