// `clusters/<name>/proxy/...`: a member's own API, as the caller.
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { FlotillaError, messageOf, Scope } from '@flotilla/base';
import { filterKeys, own } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { errorFromStatus, splice, switchingProtocols } from '@flotilla/kube-client';
import type { RequestAccess } from '@flotilla/kube-server';
import { memberRoutes } from '@flotilla/members';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { proxyIdentities } from './proxy-identity.ts';

const PREFIX = `/apis/${Cluster.apiVersion}/${Cluster.plural}/`;
const VERBS: Readonly<Record<string, string>> = {
  GET: 'get',
  HEAD: 'get',
  POST: 'create',
  PUT: 'update',
  PATCH: 'patch',
  DELETE: 'delete',
};
const RECHECK_INTERVAL_MS = 5000;
/** It is read into memory, and a member could make it endless. */
const MOST_CHUNKS_OF_REFUSAL = 16;

/** Lists of what passes, so that no credential does in either direction. */
const REQUEST_HEADERS =
  /^(accept|accept-encoding|content-type|user-agent|sec-websocket-[\w-]+|x-stream-protocol-version)$/;
const REPLY_HEADERS =
  /^(content-(type|encoding)|warning|retry-after|upgrade|sec-websocket-[\w-]+|x-stream-protocol-version)$/;

function targetOf(url = ''): { name: string; path: string } {
  const [, name, path] =
    /^([^/?]+)\/proxy([/?].*)?$/s.exec(url.startsWith(PREFIX) ? url.slice(PREFIX.length) : '') ?? [];
  if (!name) throw new FlotillaError('BadRequest', "only a cluster's proxy can switch protocols");
  // An endpoint may have a path of its own, which this must not climb out of.
  if (/(\/|%2f)(\.|%2e){2}($|\/|%2f)/i.test(path?.split('?')[0] ?? '')) {
    throw new FlotillaError('BadRequest', 'the path may not hold ".."');
  }
  return { name, path: path?.startsWith('/') ? path : `/${path ?? ''}` };
}

const actionOf = (
  { method = '', url }: IncomingMessage,
  verb = own(VERBS, method) ?? method.toLowerCase(),
): ResourceAction => ({
  ...actionOn(verb, Cluster, targetOf(url)),
  resource: 'clusters/proxy',
});

export function clusterProxy({ cache, clock, tasks }: Ports<'cache' | 'clock' | 'tasks'>, rpc: StreamClient) {
  const routes = memberRoutes({ cache, tasks }, rpc);
  const identityOn = proxyIdentities({ cache, clock, tasks });

  /** The request as the member is to get it. It is called off when `connection` closes, or the caller loses the right. */
  async function onward(
    request: IncomingMessage,
    connection: NodeJS.EventEmitter,
    access: RequestAccess,
    action: ResourceAction,
  ) {
    const { name, path } = targetOf(request.url);
    const scope = new Scope(tasks.signal);
    connection.once('close', scope.end);
    await cache.sync(scope.signal);
    const route = routes.to(name);
    const { dispatcher, server } = route;
    const identity = await identityOn(route, access.caller);

    const recheck = () => {
      try {
        access.require(action);
        if (!scope.ended()) cancel = clock.after(RECHECK_INTERVAL_MS, recheck);
      } catch {
        request.socket.destroy();
      }
    };
    let cancel = clock.after(scope.ended() ? 0 : RECHECK_INTERVAL_MS, recheck);
    scope.signal.addEventListener('abort', () => cancel());

    const { origin, pathname } = new URL(server);
    const headers = { ...filterKeys(request.headers, (key) => REQUEST_HEADERS.test(key)), ...identity };
    const options = {
      origin,
      path: pathname.replace(/\/$/, '') + path,
      method: request.method ?? 'GET',
      headers,
      signal: scope.signal,
    };
    const unreachable = (cause: unknown): never => {
      throw new FlotillaError('ServiceUnavailable', `cluster "${name}" did not answer: ${messageOf(cause)}`, { cause });
    };
    return { dispatcher, options, unreachable };
  }

  async function forward({ raw, body, access }: FastifyRequest, reply: FastifyReply) {
    const { dispatcher, options, unreachable } = await onward(raw, reply.raw, access, actionOf(raw));
    const answer = await dispatcher
      .request({ ...options, body: Buffer.isBuffer(body) ? body : null, bodyTimeout: 0 })
      .catch(unreachable);
    access.record(answer.statusCode);
    // A page that a member serves must not run with this server's origin.
    const headers = {
      ...filterKeys(answer.headers, (key) => REPLY_HEADERS.test(key)),
      'content-security-policy': 'sandbox',
    };
    reply.hijack().raw.writeHead(answer.statusCode, headers).flushHeaders();
    await pipeline(answer.body, reply.raw).catch(() => undefined);
  }

  /** For exec, attach and port-forward. Whatever its method, it can change things. */
  async function upgrade(request: IncomingMessage, socket: Duplex, access: RequestAccess): Promise<number> {
    const action = actionOf(request, 'create');
    access.note(action);
    access.require(action);
    const { dispatcher, options, unreachable } = await onward(request, socket, access, action);
    const answer = await dispatcher
      .upgrade({ ...options, protocol: request.headers.upgrade })
      .catch(async (cause: unknown) => {
        // undici drops the reply to an upgrade that is refused. Without the upgrade nothing is run, and the refusal is the same.
        if (messageOf(cause) !== 'bad upgrade' || !/\/(exec|attach|portforward)(\?|$)/.test(options.path)) {
          return unreachable(cause);
        }
        const { statusCode, body } = await dispatcher.request(options).catch(unreachable);
        throw errorFromStatus(statusCode, await json(body.take(MOST_CHUNKS_OF_REFUSAL)).catch(() => undefined));
      });
    socket.write(switchingProtocols(filterKeys(answer.headers, (key) => REPLY_HEADERS.test(key))));
    splice(socket, answer.socket);
    return 101;
  }

  const plugin: FastifyPluginAsync = (server) => {
    const config = { isTunnel: true, needs: ({ raw }: FastifyRequest) => [actionOf(raw)] };
    for (const tail of ['', '/*']) server.all(`${PREFIX}:name/proxy${tail}`, { config }, forward);
    return Promise.resolve();
  };
  return { plugin, upgrade };
}
