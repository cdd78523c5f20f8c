import { Duplex, PassThrough, Readable } from 'node:stream';
import { Scope } from '@flotilla/base';

interface Chunk {
  readonly data?: Buffer;
}

/** One end of a tunnel as a socket. `open` makes the call, which begins with `first`. Closing the socket cancels it. */
export function tunnelSocket<First extends object>(
  first: First,
  open: (requests: AsyncIterable<First | Chunk>, signal: AbortSignal) => AsyncIterable<Chunk>,
  parent: AbortSignal,
): Duplex {
  const [scope, writable] = [new Scope(parent), new PassThrough()];
  async function* requests() {
    yield first;
    for await (const data of writable as AsyncIterable<Buffer>) yield { data };
  }
  async function* responses() {
    for await (const { data } of open(requests(), scope.signal)) if (data) yield data;
  }
  const socket = Duplex.from({ writable, readable: Readable.from(responses(), { objectMode: false }) });
  return socket.once('close', scope.end).once('end', () => socket.destroy());
}
