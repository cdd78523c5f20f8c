import { assessRegistry } from '@flotilla/assess';
import { Cluster } from '@flotilla/kinds/cluster';
import { limitsOf, ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { generationOf, uidOf } from '@flotilla/kube';
import { InspectRegistry } from '@flotilla/rpc';
import { Type } from '@sinclair/typebox';
import { SEARCH_DOWN } from '../search-cache/admission.ts';
import type { QueryContext } from './context.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';

const MAX_CACHES_SHOWN = 200;

const amount = { objects: Type.Integer(), bytes: Type.Integer({ description: 'Of memory, as compressed' }) };

const registrySchema = Type.Object({
  name: Type.String(),
  ready: Type.Boolean({ description: 'All that it selects is cached' }),
  reason: Type.String({ description: 'One word, for programs' }),
  message: Type.String(),
  ...amount,
  limits: Type.Object(amount, { description: 'For each replica of the search service' }),
  cacheCount: Type.Integer({ description: 'One for each kind on each cluster' }),
  caches: Type.Array(
    Type.Object({
      cluster: Type.String(),
      apiVersion: Type.String(),
      kind: Type.String(),
      state: Type.String(),
      message: Type.String(),
      ...amount,
    }),
    { description: `Up to ${MAX_CACHES_SHOWN} of them, those that are not Synced first` },
  ),
});

async function describeRegistry(registry: ResourceRegistry, { askSearch, clusters, allObjects }: QueryContext) {
  const replies = await askSearch(InspectRegistry, { uid: uidOf(registry), generation: generationOf(registry) });
  const reports = replies.flatMap((reply) => reply?.caches ?? []);
  const { caches, objects, bytes, ...verdict } = assessRegistry(
    registry,
    clusters.values(),
    allObjects.catalog(),
    reports,
  );
  const { reason, message } = replies.some(Boolean) ? verdict : { reason: 'ServiceDown', message: SEARCH_DOWN };
  const troubledFirst = caches.toSorted((a, b) => Number(a.state === 'Synced') - Number(b.state === 'Synced'));
  return {
    name: registry.metadata.name,
    ready: reason === 'Cached',
    reason,
    message,
    objects,
    bytes,
    limits: limitsOf(registry),
    cacheCount: caches.length,
    caches: troubledFirst.slice(0, MAX_CACHES_SHOWN),
  };
}

export const registriesQuery = adminQuery({
  path: '/registries',
  summary: 'Each ResourceRegistry, what is cached for it from each cluster, and what is not',
  query: pagedQuery({ name: Type.String() }),
  needs: listing(ResourceRegistry, Cluster),
  reply: pageSchema(registrySchema),
  async answer(query, context) {
    const registries = context.registries.values().filter(({ metadata }) => passes(query.name, metadata.name));
    const page = pageOf(
      registries,
      ({ metadata }) => metadata.name,
      (registry) => describeRegistry(registry, context),
      query,
    );
    return { ...page, items: await Promise.all(page.items) };
  },
});
