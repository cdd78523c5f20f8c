import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { reservePort } from './reserve-port.ts';

async function listenOn(port) {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

test('a port is given once, though nothing listens on it yet', async () => {
  const ports = await Promise.all(Array.from({ length: 300 }, () => reservePort()));
  expect(new Set(ports).size).toBe(ports.length);
  const [port] = ports;
  await expect(reservePort(port, port)).rejects.toThrow(`no port from ${port} to ${port} is free`);
  expect(await listenOn(port)).toBe(port);
});

test('it is below the ports that Linux, macOS and Windows hand out', async () => {
  expect(await reservePort()).toBeLessThan(32_768);
});

test('a port on which a server listens is not given', async () => {
  const port = await listenOn(0);
  await expect(reservePort(port, port)).rejects.toThrow('EADDRINUSE');
});
