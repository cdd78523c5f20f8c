import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { FlotillaError, messageOf } from '@flotilla/base';

const LOOPBACK = '127.0.0.1';
/** Below the ports that systems hand out by themselves, to servers on port 0 and to outgoing connections. */
const [FIRST_PORT, LAST_PORT] = [20_000, 25_999];

/** Holds the UDP port of that number, which no other process can then reserve, and checks that the TCP port is free. */
async function reserve(port: number): Promise<void> {
  const marker = createSocket('udp4').unref();
  try {
    await once(marker.bind(port, LOOPBACK), 'listening');
    const probe = createServer((socket) => socket.destroy()).listen(port, LOOPBACK);
    await once(probe, 'listening');
    await once(probe.close(), 'close');
  } catch (error) {
    marker.close();
    throw error;
  }
}

/** A loopback port for a server that starts later, or starts again. It is reserved until this process ends. */
export async function reservePort(first = FIRST_PORT, last = LAST_PORT): Promise<number> {
  const count = last - first + 1;
  const offset = randomInt(count);
  let why = '';
  for (let tried = 0; tried < count; tried++) {
    const port = first + ((offset + tried) % count);
    try {
      await reserve(port);
      return port;
    } catch (error) {
      why = messageOf(error);
    }
  }
  throw new FlotillaError('ServiceUnavailable', `no port from ${first} to ${last} is free: ${why}`);
}
