import type { IncomingMessage, RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Action, Audit, Auth, ServerTls } from '@flotilla/auth';
import { FlotillaError, hasCode, MAX_HEADER_BYTES, Scope } from '@flotilla/base';
import { type Address, listening } from '@flotilla/runtime';
import { fastify, type FastifyPluginAsync, type FastifyReply, type FastifyRequest } from 'fastify';
import type { ExtensionApi } from './extension.ts';
import { innerRequests, type SendAsCaller } from './inner-requests.ts';
import { type RequestAccess, requestAuthenticator } from './request-access.ts';
import type { Customization, ServerPorts } from './request.ts';
import { resourceHandler, sendJson } from './resources.ts';
import { actionOf, parseRoute } from './route.ts';
import { failureStatus } from './status.ts';
import { tokenRequests } from './token-request.ts';
import { UserLimits } from './user-limits.ts';

const MAX_BODY_BYTES = 3 << 20;
/** For a request to arrive whole. */
const RECEIVING_TIMEOUT_MS = 60_000;
const SHUTDOWN_GRACE_MS = 2000;

declare module 'fastify' {
  interface FastifyInstance {
    sendAsCaller: SendAsCaller;
  }
  interface FastifyRequest {
    access: RequestAccess;
    /** Set if its time is the server's own, as that of a watch, a tunnel or a long poll is not. */
    operation?: 'read' | 'write';
  }
  interface FastifyContextConfig {
    /** What a caller must be allowed, if not what the method and the path say in Kubernetes' terms. */
    readonly needs?: (request: FastifyRequest) => readonly Action[];
    /** It counts as a watch, and is audited even if it only reads. */
    readonly isTunnel?: boolean;
    /** It holds nothing of the store's, and needs no credential. */
    readonly isPublic?: boolean;
  }
}

export interface KubeServerOptions extends Customization {
  readonly address: Address;
  readonly tls: ServerTls;
  readonly auth: Auth;
  readonly audit: Audit;
  /** A CustomResourceDefinition in one of their groups is served alongside. */
  readonly extensions?: readonly ExtensionApi[];
  /** More routes, with the same authentication and with the same errors. */
  readonly plugins?: readonly FastifyPluginAsync[];
  /** Is given the function that answers a request, once it is ready, to put behind another listener. */
  readonly onReady?: (answer: RequestListener) => Promise<void>;
  /** Takes over a connection that asks for another protocol, and returns its status. It must check the caller's rights. */
  readonly upgrade?: (request: IncomingMessage, socket: Duplex, access: RequestAccess) => Promise<number>;
}

const isChange = (action: Action) =>
  !['get', 'list', 'watch'].includes(action.verb) && !('group' in action && /^auth\w+\.k8s\.io$/.test(action.group));

/** Serves the Kubernetes REST protocol over a store, and returns the port. */
export async function serveKubernetes(ports: ServerPorts, options: KubeServerOptions): Promise<number> {
  const { address, tls, auth, audit, extensions = [], plugins = [], upgrade } = options;
  const closing = new Scope(ports.tasks.signal);
  const authenticate = requestAuthenticator(auth, audit, new UserLimits(ports.clock));

  function sendError(err: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const status = failureStatus(err);
    if (status.code === 500) ports.log.error({ method: request.method, url: request.url, err }, 'request failed');
    if (hasCode(err, 'ServiceUnavailable', 'Fenced', 'TooManyRequests')) reply.header('retry-after', 1);
    // Fastify would hang up, and a client that is still sending its body would get a broken pipe and not this answer.
    reply.removeHeader('connection');
    sendJson(reply, { code: status.code, body: status });
  }

  async function admit(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { needs, isTunnel, isPublic } = request.routeOptions.config;
    if (isPublic) return;
    const access = (request.access = inner.accessOf(request.raw) ?? (await authenticate(request.raw)));
    const actions = needs?.(request) ?? [actionOf(request.method, parseRoute(request.url))];
    const change = isTunnel ? actions[0] : actions.find(isChange);
    if (change) access.note(change);
    if (!needs && actions[0]?.verb !== 'watch') request.operation = change ? 'write' : 'read';
    reply.raw.once('close', () => access.leave());
    access.require(...actions);
    const hasGone = () => reply.raw.destroyed;
    if (!hasGone()) await access.occupy(isTunnel || actions[0]?.verb === 'watch' ? 'watches' : 'requests');
    if (hasGone()) throw new FlotillaError('BadRequest', 'the client has gone');
  }

  async function switchProtocols(request: IncomingMessage, socket: Duplex): Promise<void> {
    let access: RequestAccess | undefined;
    const hangUp = () => socket.destroy();
    closing.signal.addEventListener('abort', hangUp);
    socket.on('error', hangUp).once('close', () => closing.signal.removeEventListener('abort', hangUp));
    try {
      access = await authenticate(request);
      await access.occupy('watches');
      access.record((await upgrade?.(request, socket, access)) ?? 0);
      await finished(socket).catch(() => undefined);
    } catch (error) {
      const status = failureStatus(error);
      access?.record(status.code);
      socket.end(
        `HTTP/1.1 ${status.code} ${status.reason}\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n${JSON.stringify(status)}`,
      );
    }
    access?.leave();
  }

  const server = fastify({
    https: { ...tls.options, ...tls.context, maxHeaderSize: MAX_HEADER_BYTES },
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: RECEIVING_TIMEOUT_MS,
    exposeHeadRoutes: false,
    frameworkErrors: sendError,
    ajv: { customOptions: { removeAdditional: false } },
  });
  tls.onChange((context) => server.server.setSecureContext(context));
  if (upgrade) server.server.on('upgrade', (request, socket) => ports.tasks.spawn(switchProtocols(request, socket)));
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  server.setErrorHandler(sendError);
  const inner = innerRequests(server);
  server.decorate('sendAsCaller', inner.send);
  server.decorateRequest('access');
  server.decorateRequest('operation');
  server.addHook('onRequest', admit);
  server.addHook('onSend', ({ access }, { statusCode }, _payload, done) => {
    (access as RequestAccess | undefined)?.record(statusCode);
    done();
  });
  server.addHook('onResponse', ({ method, operation }, { statusCode, elapsedTime }, done) => {
    ports.metrics.requests.inc({ method, code: statusCode });
    if (operation) ports.metrics.requestSeconds.observe({ operation }, elapsedTime / 1000);
    done();
  });
  server.all('/*', resourceHandler(ports, options, extensions, auth, closing.signal));
  for (const plugin of [tokenRequests(ports, auth), ...plugins]) await server.register(plugin);

  await ports.cache.sync(ports.tasks.signal);
  await listening(address, server.listen(address));
  ports.tasks.closeOnStop(async () => {
    closing.end();
    const cancel = ports.clock.after(SHUTDOWN_GRACE_MS, () => server.server.closeAllConnections());
    await server.close();
    cancel();
  });
  await options.onReady?.((request, reply) => server.routing(request, reply));
  return (server.server.address() as AddressInfo).port;
}
