// Leads this process's connections to some host names to local ports, as DNS and a port forward would.
import { Socket } from 'node:net';

const ports = new URL(import.meta.url).searchParams;

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  // net.connect passes its arguments as one array.
  const [options] = args.flat();
  if (ports.has(options?.host)) Object.assign(options, { host: '127.0.0.1', port: Number(ports.get(options.host)) });
  return connect.apply(this, args);
};
