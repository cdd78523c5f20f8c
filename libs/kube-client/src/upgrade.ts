// What a proxy needs to pass on a change of protocol, for exec and port-forward.
import type { Duplex } from 'node:stream';

/** How long one end has to read the last of what the other sent. */
const LINGER_MS = 30_000;

/** The head of the reply. */
export const switchingProtocols = (headers: Readonly<Record<string, string | string[] | undefined>>): string =>
  [
    'HTTP/1.1 101 Switching Protocols',
    'connection: Upgrade',
    ...Object.entries(headers).map((pair) => pair.join(': ')),
    '',
    '',
  ].join('\r\n');

function pass(from: Duplex, to: Duplex): void {
  from.on('error', () => undefined).pipe(to);
  from.once('close', () => {
    // A socket that is closed with input unread is reset, and its peer loses what it has yet to read.
    to.unpipe(from).resume().end();
    const timer = setTimeout(() => to.destroy(), LINGER_MS).unref();
    to.once('close', () => clearTimeout(timer));
  });
}

/** Joins two sockets. Unlike `pipeline`, it does not drop the end of a command's output when one of them closes. */
export function splice(one: Duplex, other: Duplex): void {
  pass(one, other);
  pass(other, one);
}
