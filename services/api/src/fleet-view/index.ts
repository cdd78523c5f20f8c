// The members as one cluster, behind the search proxy and `clusters/*/proxy`. Nothing is cached: each request goes to
// them as its caller, and their answers are joined.
import type { IncomingMessage } from 'node:http';
import type { Authorizer } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import type { Ports } from '@flotilla/runtime';
import type { FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { type MemberProxy, proxyVerbOf, type Upgrade } from '../members/proxy.ts';
import { requestOpener } from './open.ts';
import { pathOn } from './request.ts';
import { isAccessReview, ROUTES, type ViewRoute, viewRouteOf } from './route.ts';
import { isStream, viewServer } from './serve.ts';
import { openSources } from './sources.ts';

function incomingOf({ raw, access }: FastifyRequest) {
  const route = viewRouteOf(raw.url);
  if (!route) throw new FlotillaError('BadRequest', "the proxy's own path may not be escaped");
  const isAboutCaller = isAccessReview(route) || route.resource?.plural === 'selfsubjectreviews';
  return { raw, access, route, verb: isAboutCaller && route.type !== 'search' ? 'get' : proxyVerbOf(raw) };
}

/** Makes it a request to the control plane, which authorizes it again as that. */
function toControlPlane(raw: IncomingMessage, { url }: ViewRoute): void {
  if (viewRouteOf(url)) throw new FlotillaError('BadRequest', 'the fleet view cannot be reached through itself');
  raw.url = url;
}

export function fleetView(
  ports: Ports<'cache' | 'clock' | 'log' | 'metrics' | 'tasks'>,
  authorizer: Authorizer,
  proxy: MemberProxy,
  upgradeElsewhere: (from: Upgrade) => Promise<number>,
) {
  const { cache, tasks } = ports;
  const sources = openSources(cache, authorizer);
  const [open, serve] = [requestOpener(ports, proxy, sources), viewServer(ports, proxy, sources)];

  function needs(request: FastifyRequest) {
    const { route, verb, access } = incomingOf(request);
    return [sources.rightTo(route, verb, access.caller)];
  }

  /** It runs before the body is read, so that the control plane can still read it. */
  async function divert(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { raw, access, route, verb } = incomingOf(request);
    await cache.sync(tasks.signal);
    if (sources.isOfMembers(route)) return;
    toControlPlane(raw, route);
    proxy.whileAuthorized(raw, reply.raw, () => {
      access.require(sources.rightTo(route, verb, access.caller));
      if (sources.isOfMembers(route)) throw new FlotillaError('Expired', 'a registry now selects what is watched');
    });
    reply.raw.once('close', () => access.record(reply.raw.statusCode));
    request.server.routing(raw, reply.hijack().raw);
  }

  async function handler(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const incoming = incomingOf(request);
    await serve(open({ ...incoming, connection: reply.raw }), incoming.route, reply);
  }

  async function upgrade(from: Upgrade): Promise<number> {
    const { request: raw, socket, access } = from;
    const route = viewRouteOf(raw.url);
    if (!route) return upgradeElsewhere(from);
    await cache.sync(tasks.signal);
    const right = sources.rightTo(route, 'create', access.caller);
    access.note(right);
    access.require(right);
    if (!sources.isOfMembers(route)) {
      toControlPlane(raw, route);
      return upgradeElsewhere(from);
    }
    if (!isStream(route.resource?.subresource)) {
      throw new FlotillaError('BadRequest', 'only exec, attach, portforward and proxy can switch protocols');
    }
    const request = open({ raw, access, route, verb: 'create', connection: socket });
    const source = await request.findHolder();
    const path = pathOn(request, source, request.query, route.tail);
    return proxy.upgrade({ cluster: source.cluster, path }, from, request.signal);
  }

  const plugin: FastifyPluginAsync = (server) => {
    const options = { config: { isTunnel: true, needs }, onRequest: divert };
    for (const path of ROUTES) for (const tail of ['', '/*']) server.all(path + tail, options, handler);
    return Promise.resolve();
  };
  return { plugin, upgrade };
}
