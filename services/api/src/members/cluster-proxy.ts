// `clusters/<name>/proxy/...`: a member's own API, as the caller.
import type { IncomingMessage } from 'node:http';
import { FlotillaError } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import type { Ports } from '@flotilla/runtime';
import type { FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { noPodsHere } from '../fleet-view/hints.ts';
import {
  clusterProxyAction,
  type MemberPath,
  type MemberProxy,
  proxiedPath,
  proxyVerbOf,
  type Upgrade,
} from './proxy.ts';

const PREFIX = `/apis/${Cluster.apiVersion}/${Cluster.plural}/`;

function targetOf(url = ''): MemberPath {
  const [, cluster, rest] =
    /^([^/?]+)\/proxy([/?].*)?$/s.exec(url.startsWith(PREFIX) ? url.slice(PREFIX.length) : '') ?? [];
  if (cluster) return { cluster, path: proxiedPath(rest) };
  if (/^\/api\/v1\/namespaces\/[^/]+\/pods\//.test(url)) throw noPodsHere();
  throw new FlotillaError('BadRequest', "only a cluster's proxy can switch protocols");
}

const actionOf = (request: IncomingMessage, verb = proxyVerbOf(request)) =>
  clusterProxyAction(verb, targetOf(request.url).cluster);

export function clusterProxy({ cache }: Ports<'cache'>, members: MemberProxy) {
  async function forward(request: FastifyRequest, reply: FastifyReply) {
    const { raw, access } = request;
    const signal = members.whileAuthorized(raw, reply.raw, () => access.require(actionOf(raw)));
    await cache.sync(signal);
    await members.forward(targetOf(raw.url), request, reply, signal);
  }

  async function upgrade(from: Upgrade): Promise<number> {
    const { request, socket, access } = from;
    const action = actionOf(request, 'create');
    access.note(action);
    access.require(action);
    const signal = members.whileAuthorized(request, socket, () => access.require(action));
    await cache.sync(signal);
    return members.upgrade(targetOf(request.url), from, signal);
  }

  const plugin: FastifyPluginAsync = (server) => {
    const config = { isTunnel: true, needs: ({ raw }: FastifyRequest) => [actionOf(raw)] };
    for (const tail of ['', '/*']) server.all(`${PREFIX}:name/proxy${tail}`, { config }, forward);
    return Promise.resolve();
  };
  return { plugin, upgrade };
}
