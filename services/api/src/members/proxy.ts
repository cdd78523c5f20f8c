// Passes a caller's request on to one member, as that caller. Whoever uses it has authorized the request.
import type { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { actionOn, type Caller, type ResourceAction } from '@flotilla/auth';
import { FlotillaError, messageOf, Scope } from '@flotilla/base';
import { filterKeys, own } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { errorFromStatus, splice, switchingProtocols } from '@flotilla/kube-client';
import type { RequestAccess } from '@flotilla/kube-server';
import { memberRoutes } from '@flotilla/members';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Dispatcher } from 'undici';
import { addressOn } from './address.ts';
import { proxyIdentities } from './identity.ts';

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
const MAX_REFUSAL_CHUNKS = 16;

/** Lists of what passes, so that no credential does in either direction. */
const REQUEST_HEADERS =
  /^(accept|accept-encoding|content-type|user-agent|sec-websocket-[\w-]+|x-stream-protocol-version)$/;
const REPLY_HEADERS =
  /^(content-(type|encoding)|warning|retry-after|upgrade|sec-websocket-[\w-]+|x-stream-protocol-version)$/;

/** A place in a member's own API. */
export interface MemberPath {
  readonly cluster: string;
  /** With its query. */
  readonly path: string;
}

export type MemberRequest = Omit<Dispatcher.RequestOptions, 'path' | 'headers'> & {
  readonly headers: IncomingMessage['headers'];
};

/** The verb that a request through a proxy needs there. */
export const proxyVerbOf = ({ method = '' }: IncomingMessage): string => own(VERBS, method) ?? method.toLowerCase();

export const clusterProxyAction = (verb: string, cluster: string): ResourceAction => ({
  ...actionOn(verb, Cluster, { name: cluster }),
  resource: 'clusters/proxy',
});

/** What follows a proxy's own path, as a path. An endpoint may have one of its own, which this must not climb out of. */
export function proxiedPath(rest = ''): string {
  if (/(\/|%2f)(\.|%2e){2}($|\/|%2f)/i.test(rest.split('?')[0] ?? '')) {
    throw new FlotillaError('BadRequest', 'the path may not hold ".."');
  }
  return rest.startsWith('/') ? rest : `/${rest}`;
}

export type MemberProxy = ReturnType<typeof memberProxy>;

export function memberProxy({ cache, clock, tasks }: Ports<'cache' | 'clock' | 'tasks'>, rpc: StreamClient) {
  const routes = memberRoutes({ cache, tasks }, rpc);
  const identityOn = proxyIdentities({ cache, clock, tasks });

  /** The request as the member is to get it. */
  async function onward({ cluster, path }: MemberPath, caller: Caller, request: MemberRequest) {
    const route = routes.to(cluster);
    const address = addressOn(route.server, path);
    const passed = filterKeys(request.headers, (key) => REQUEST_HEADERS.test(key));
    const headers = { ...passed, ...(await identityOn(route, caller)) };
    const unreachable = (cause: unknown): never => {
      throw new FlotillaError('ServiceUnavailable', `cluster "${cluster}" did not answer: ${messageOf(cause)}`, {
        cause,
      });
    };
    const options = { ...request, ...address, headers };
    return { dispatcher: route.dispatcher, options, unreachable };
  }

  async function request(to: MemberPath, caller: Caller, sent: MemberRequest): Promise<Dispatcher.ResponseData> {
    const { dispatcher, options, unreachable } = await onward(to, caller, sent);
    return dispatcher.request(options).catch(unreachable);
  }

  /** Gives a signal that aborts when `connection` closes. The caller is cut off once `authorize` throws. */
  function whileAuthorized({ socket }: IncomingMessage, connection: EventEmitter, authorize: () => void): AbortSignal {
    const scope = new Scope(tasks.signal);
    if (socket.destroyed) scope.end();
    connection.once('close', scope.end);
    const recheck = () => {
      try {
        authorize();
        if (!scope.ended()) cancel = clock.after(RECHECK_INTERVAL_MS, recheck);
      } catch {
        socket.destroy();
      }
    };
    let cancel = clock.after(scope.ended() ? 0 : RECHECK_INTERVAL_MS, recheck);
    scope.signal.addEventListener('abort', () => cancel());
    return scope.signal;
  }

  /** The reply is passed on as it comes, for as long as it lasts. */
  async function forward(to: MemberPath, from: FastifyRequest, reply: FastifyReply, signal: AbortSignal) {
    const { method, headers, access } = from;
    const body = Buffer.isBuffer(from.body) ? from.body : null;
    const answer = await request(to, access.caller, { method, headers, body, bodyTimeout: 0, signal });
    access.record(answer.statusCode);
    // A page that a member serves must not run with this server's origin.
    const passed = {
      ...filterKeys(answer.headers, (key) => REPLY_HEADERS.test(key)),
      'content-security-policy': 'sandbox',
    };
    reply.hijack().raw.writeHead(answer.statusCode, passed).flushHeaders();
    await pipeline(answer.body, reply.raw).catch(() => undefined);
  }

  /** For exec, attach and port-forward. */
  async function upgrade(to: MemberPath, from: Upgrade, signal: AbortSignal): Promise<number> {
    const { method = 'GET', headers } = from.request;
    const { dispatcher, options, unreachable } = await onward(to, from.access.caller, { method, headers, signal });
    const answer = await dispatcher.upgrade({ ...options, protocol: headers.upgrade }).catch(async (cause: unknown) => {
      // undici drops the reply to an upgrade that is refused. Without the upgrade nothing is run, and the refusal is the same.
      if (messageOf(cause) !== 'bad upgrade' || !/\/(exec|attach|portforward)(\?|$)/.test(options.path)) {
        return unreachable(cause);
      }
      const { statusCode, body } = await dispatcher.request(options).catch(unreachable);
      throw errorFromStatus(statusCode, await json(body.take(MAX_REFUSAL_CHUNKS)).catch(() => undefined));
    });
    from.socket.write(switchingProtocols(filterKeys(answer.headers, (key) => REPLY_HEADERS.test(key))));
    splice(from.socket, answer.socket);
    return 101;
  }

  return { request, whileAuthorized, forward, upgrade };
}

/** A request for another protocol. Whatever its method, it can change things, so it needs the verb `create`. */
export interface Upgrade {
  readonly request: IncomingMessage;
  readonly socket: Duplex;
  readonly access: RequestAccess;
}
