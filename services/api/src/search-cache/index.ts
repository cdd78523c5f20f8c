// `search/cache`: the members' objects as the search service has them, for callers who could read them there.
import { Readable } from 'node:stream';
import { actionOn, type Authorizer } from '@flotilla/auth';
import { FlotillaError, Scope } from '@flotilla/base';
import { SERVED_KINDS } from '@flotilla/kinds';
import { Cluster, isResponding } from '@flotilla/kinds/cluster';
import { ALL_CLUSTERS, ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { type ExtensionApi, failureStatus, parseRoute, sendJson, warningHeaders } from '@flotilla/kube-server';
import { followCatalog, type Ports } from '@flotilla/runtime';
import type { FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import type { MemberProxy } from '../members/proxy.ts';
import { listBody } from './body.ts';
import { cacheColumnsOf } from './columns.ts';
import { readPages, type Recheck } from './pages.ts';
import { cacheQueryOf } from './query.ts';
import type { AskSearch } from './replicas.ts';
import { accessReviews } from './reviews.ts';
import { cacheScopes, reachOf } from './scopes.ts';
import { warningsFor } from './warnings.ts';

const PREFIX = `/apis/${ResourceRegistry.apiVersion}/search/`;

/** They take none of Kubernetes' verbs, so clients that list everything leave them alone. */
export const searchDiscovery: ExtensionApi = {
  apiVersion: ResourceRegistry.apiVersion,
  takes: () => false,
  resources: () => [
    { name: 'search', kind: 'Search', namespaced: false, verbs: [] },
    { name: 'proxying', kind: 'Proxying', namespaced: false, verbs: [] },
    { name: 'proxying/proxy', kind: 'Proxying', namespaced: false, verbs: [] },
  ],
  read: () => undefined,
};

/** The back end's name, and the Kubernetes URL that follows it. */
function partsOf({ url }: FastifyRequest) {
  const [, backend = '', rest = ''] =
    /^([^/?]*)(.*)$/s.exec(url.startsWith(PREFIX) ? url.slice(PREFIX.length) : '') ?? [];
  return { backend, rest };
}

function needs(request: FastifyRequest) {
  const { backend, rest } = partsOf(request);
  const plural = `search${/^\/apis?(?=$|[/?])/.exec(rest)?.[0] ?? ''}`;
  return [actionOn('get', { ...ResourceRegistry, plural }, { name: backend })];
}

function routeOf(request: FastifyRequest) {
  const { backend, rest } = partsOf(request);
  if (backend !== 'cache') {
    const why = backend === 'opensearch' ? 'OpenSearch is not supported' : 'there is no such back end';
    throw new FlotillaError('NotFound', `${why}: use ${PREFIX}cache`);
  }
  if (request.method !== 'GET') throw new FlotillaError('MethodNotAllowed', 'the cache can only be read');
  const { resource, query } = parseRoute(rest);
  if (!resource) {
    throw new FlotillaError('BadRequest', `the path must name a resource, as in ${PREFIX}cache/api/v1/pods`);
  }
  return { resource, query };
}

export function searchCache(
  ports: Ports<'cache' | 'clock' | 'tasks'>,
  authorizer: Authorizer,
  proxy: MemberProxy,
  ask: AskSearch,
): FastifyPluginAsync {
  const { cache, tasks } = ports;
  const [clusters, registries, catalog] = [
    cache.view(Cluster),
    cache.view(ResourceRegistry),
    followCatalog(cache, SERVED_KINDS),
  ];
  const scopesFor = cacheScopes(ports, accessReviews(ports, proxy));

  async function answer(request: FastifyRequest, reply: FastifyReply) {
    const [{ resource, query: options }, { caller }] = [routeOf(request), request.access];
    const { signal, end } = new Scope(tasks.signal);
    reply.raw.once('close', end);
    await cache.sync(signal);
    const kind = catalog().byResource(resource.apiVersion, resource.plural);
    // Karmada answers 500 for it, and never 404.
    if (!kind) {
      throw new FlotillaError(
        'InternalError',
        `the control plane knows no ${resource.plural} in ${resource.apiVersion}`,
      );
    }
    const reaches = reachOf(authorizer, caller);
    const query = cacheQueryOf(kind, resource, options, (name) => clusters.get(name) !== undefined && reaches(name));
    const { scopes, gaps } = await scopesFor(query, caller, reaches, signal);
    const recheck: Recheck = async (remaining) => {
      request.access.require(...needs(request));
      const rest = { ...query, includes: (name: string) => remaining.has(name) };
      return (await scopesFor(rest, caller, reachOf(authorizer, caller), signal)).scopes;
    };
    const { first, all } = await readPages(ask, query, scopes, recheck, signal);

    const isServed = (name: string) => !first.gaps.some(({ cluster }) => cluster === name);
    const isSilent = (name: string) => {
      const cluster = clusters.get(name);
      return cluster !== undefined && !isResponding(cluster);
    };
    const stale = scopes
      .map(({ cluster }) => cluster)
      .filter((name) => first.stale.includes(name) || (isSilent(name) && isServed(name)));
    const shortfall = {
      kind,
      gaps: [...gaps, ...first.gaps],
      stale,
      reachesSome: [ALL_CLUSTERS, ...clusters.keys()].some(reaches),
    };
    const presentation = {
      ports,
      kind,
      query: options,
      accept: request.headers.accept ?? '',
      columns: cacheColumnsOf(kind),
    };
    return reply
      .header('warning', warningHeaders(warningsFor(shortfall, registries.values(), authorizer, caller)))
      .type('application/json')
      .send(Readable.from(listBody(presentation, all), { objectMode: false }));
  }

  /** A Status, which also has the field that Karmada's clients read. */
  const handler = (request: FastifyRequest, reply: FastifyReply) =>
    answer(request, reply).catch((error: unknown) => {
      if (!(error instanceof FlotillaError)) throw error;
      const status = failureStatus(error);
      return sendJson(reply, { code: status.code, body: { ...status, error: status.message } });
    });

  return (server) => {
    server.all(`${PREFIX}*`, { config: { needs } }, handler);
    return Promise.resolve();
  };
}
