import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

/** Passes chunks on in order, each after its own delay. */
function delaying(delayMs, to) {
  let sent = Promise.resolve();
  return new Writable({
    write(chunk, _encoding, done) {
      sent = Promise.all([sent, sleep(delayMs())]).then(() => void to.write(chunk));
      done();
    },
  });
}

/** A load balancer in front of local ports, which takes them in turn, and which can be cut or slowed. */
export async function relayTo(ports, { canDelay = false } = {}) {
  const sockets = new Set();
  let [turns, isCut, delayMs] = [0, false, 0];
  const server = createServer({ noDelay: true }, (socket) => {
    if (isCut) return socket.destroy();
    const upstream = connect({ port: Number(ports[turns++ % ports.length]), host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ]) {
      sockets.add(from);
      from
        .on('error', () => to.destroy())
        .on('close', () => (sockets.delete(from), to.destroy()))
        .pipe(from === upstream && canDelay ? delaying(() => delayMs, to) : to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  return {
    address: `127.0.0.1:${server.address().port}`,
    cut,
    /** How long each reply is held back. */
    delay: (milliseconds) => void (delayMs = milliseconds),
    heal: () => void (isCut = false),
    stop: () => (cut(), void server.close()),
  };
}
