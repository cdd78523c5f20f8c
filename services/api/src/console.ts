// The web console's files. They hold no data, so they need no credential: the page asks for that itself.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MAX_HEADER_BYTES } from '@flotilla/base';
import { listening, type Ports } from '@flotilla/runtime';
import type { FastifyPluginAsync } from 'fastify';

const FILES = [
  ['', 'index.html', 'text/html'],
  ['main.js', 'main.js', 'text/javascript'],
  ['main.css', 'main.css', 'text/css'],
  ['icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

export const consoleRoutes =
  (directory: URL): FastifyPluginAsync =>
  (server) => {
    const config = { isPublic: true };
    for (const [path, file, type] of FILES) {
      // Reading it takes four turns of the event loop, which are long in a busy process.
      let content: Buffer | undefined;
      server.get(`/console/${path}`, { config }, async (_request, reply) => {
        content ??= await readFile(new URL(file, directory));
        return reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(content);
      });
    }
    server.get('/console', { config }, (_request, reply) => reply.redirect('console/'));
    return Promise.resolve();
  };

/**
 * An action, from the console's own page. Another site's request has another origin, and one that has pointed its own
 * name at this address has another host.
 */
const isOwnAction = ({ method, url, headers: { host = '', origin } }: IncomingMessage) =>
  method === 'POST' &&
  url === '/admin/v1/actions' &&
  /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host) &&
  origin === `http://${host}`;

/**
 * The console, its queries and its actions again, over plain HTTP on loopback. No browser knows the control plane's authority, and a
 * first look at Flotilla should not begin with a warning.
 */
export async function serveConsoleLocally(
  { tasks }: Ports<'tasks'>,
  port: number,
  answer: RequestListener,
): Promise<number> {
  const address = { host: '127.0.0.1', port };
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, reply) => {
    const isConsoles = /^\/(console\/[\w.]*|admin\/v1\/(?!state|revision(?!-diff))[\w-]+(\?.*)?)$/s.test(
      request.url ?? '',
    );
    if ((request.method === 'GET' && isConsoles) || isOwnAction(request)) answer(request, reply);
    else reply.writeHead(request.url === '/' ? 302 : 404, { location: '/console/' }).end();
  });
  await listening(address, once(server.listen(address), 'listening'));
  tasks.closeOnStop(async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  });
  return (server.address() as AddressInfo).port;
}
