// The member's end of the cluster proxy. The member's credential is added here, and never leaves it.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Clock, MAX_HEADER_BYTES, messageOf, Scope, timestamp } from '@flotilla/base';
import { filterKeys, mapValues } from '@flotilla/base/json';
import { dispatcherFor, type Endpoint, splice, switchingProtocols } from '@flotilla/kube-client';
import { AGENT_TIME_HEADER } from '@flotilla/rpc/agent';

const HOP_BY_HOP = /^(connection|keep-alive|transfer-encoding|upgrade|host|expect)$/;
const IMPERSONATION = /^impersonate-/;
/** Longer than the autoscaler's period, which would otherwise open a tunnel for each request. */
const IDLE_TIMEOUT_MS = 30_000;

export interface ProxyOptions {
  readonly clock: Clock;
  /** Asked for each request, since a token is replaced from time to time. */
  readonly endpoint: () => Endpoint;
  /** The agent has rights to only some namespaces, and so none to impersonate. */
  readonly isLimited: boolean;
}

const failure = (error: unknown) =>
  JSON.stringify({
    kind: 'Status',
    apiVersion: 'v1',
    status: 'Failure',
    code: 503,
    reason: 'ServiceUnavailable',
    message: `the agent cannot reach its cluster: ${messageOf(error)}`,
  });

export function memberProxy({ clock, endpoint, isLimited }: ProxyOptions) {
  const dispatcher = dispatcherFor(endpoint());

  function onward({ method = 'GET', url = '/', headersDistinct }: IncomingMessage, connection: NodeJS.EventEmitter) {
    const [{ server, token, headers: own }, scope] = [endpoint(), new Scope()];
    connection.once('close', scope.end);
    // The control plane's administrators can make a limited agent do anything that it may, so they act as the agent.
    const actsAsAgent = isLimited && headersDistinct['impersonate-group']?.includes('system:masters');
    const passed = filterKeys(
      headersDistinct,
      (name) => !HOP_BY_HOP.test(name) && !(actsAsAgent && IMPERSONATION.test(name)),
    );
    const { origin, pathname } = new URL(server);
    const headers = {
      ...own,
      ...mapValues(passed, (values = []) => (values.length > 1 ? values : values[0])),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    return {
      origin,
      path: pathname.replace(/\/$/, '') + url,
      method,
      headers,
      signal: scope.signal,
    };
  }

  async function forward(request: IncomingMessage, reply: ServerResponse): Promise<void> {
    try {
      const body = Number(request.headers['content-length']) > 0 ? request : null;
      const answer = await dispatcher.request({ ...onward(request, reply), body, bodyTimeout: 0 });
      const headers = filterKeys(answer.headers, (name) => !HOP_BY_HOP.test(name));
      reply.writeHead(answer.statusCode, { ...headers, [AGENT_TIME_HEADER]: timestamp(clock.now()) }).flushHeaders();
      await pipeline(answer.body, reply);
    } catch (error) {
      if (!reply.headersSent) reply.writeHead(503, { 'content-type': 'application/json' }).end(failure(error));
    }
  }

  async function upgrade(request: IncomingMessage, socket: Duplex): Promise<void> {
    try {
      const answer = await dispatcher.upgrade({ ...onward(request, socket), protocol: request.headers.upgrade });
      socket.write(switchingProtocols(filterKeys(answer.headers, (name) => name !== 'connection')));
      splice(socket, answer.socket);
    } catch {
      // The api service then asks for the member's own refusal.
      socket.end('HTTP/1.1 502 Bad Gateway\r\ncontent-length: 0\r\nconnection: close\r\n\r\n');
    }
  }

  const server = createServer(
    { maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: IDLE_TIMEOUT_MS },
    (request, reply) => void forward(request, reply),
  );
  server.on(
    'upgrade',
    (request, socket) =>
      void upgrade(
        request,
        socket.on('error', () => undefined),
      ),
  );
  return {
    serve: (socket: Duplex): void => void server.emit('connection', socket),
    close: (): Promise<void> => dispatcher.destroy(),
  };
}
