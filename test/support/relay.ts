import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A load balancer in front of local ports, which takes them in turn, and which can be cut. */
export async function relayTo(ports) {
  const sockets = new Set();
  let [turns, isCut] = [0, false];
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
        .pipe(to);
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
    heal: () => void (isCut = false),
    stop: () => (cut(), void server.close()),
  };
}
