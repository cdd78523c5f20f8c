// Scenes of the search service, and the check that at rest its caches are what the members have.
import { Scope } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { Mark } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import { ListCached } from '@flotilla/rpc';
import * as make from '../support/objects.ts';
import { registry, selecting } from '../support/search.ts';
import { GOLD, labelling, removing, scene, settings, takingDown, web } from './steps.ts';

const TYPES = { deployments: selecting('apps/v1', 'Deployment'), configmaps: selecting('v1', 'ConfigMap') };
export const WORKLOADS = registry('workloads', Object.values(TYPES));

/** Each object that any replica has, with its cluster. */
export async function cachedIn({ processes, members }, { apiVersion, kind }, query) {
  const request = { apiVersion, kind, scopes: members.map(({ name }) => ({ cluster: name })), limit: 10_000, ...query };
  const replicas = processes.filter(({ services }) => services.includes('search'));
  const replies = await Promise.all(
    replicas.map(({ handlers, name }) => handlers.call(name, ListCached, request, new Scope())),
  );
  return replies
    .flatMap(({ items = [] }) => items)
    .map(({ position, object }) => [position.cluster, JSON.parse(object)]);
}

export async function cacheFaults(world) {
  const versionOf = ([cluster, { metadata }]) => `${cluster}/${keyOf(metadata)}@${metadata.resourceVersion}`;
  const isReady = ({ name }) => make.conditionIn(world.get(make.cluster(name)), 'Ready')?.status === 'True';
  const faults = [];
  for (const [plural, type] of Object.entries(TYPES)) {
    const is = (await cachedIn(world, type)).map(versionOf).sort();
    // These members list nothing but what Flotilla manages.
    const listed = (member) => member.list(plural).filter(({ metadata }) => metadata.labels?.[Mark.managed]);
    const shouldBe = world.members
      .filter(isReady)
      .flatMap((member) => listed(member).map((object) => versionOf([member.name, object])))
      .sort();
    if (!jsonEqual(is, shouldBe)) faults.push(`the cache has the ${plural} [${is}], and the members [${shouldBe}]`);
  }
  return faults;
}

const ofGold = { ...WORKLOADS, spec: { ...WORKLOADS.spec, targetCluster: GOLD } };

export const SEARCH_SCENES = [
  scene(
    'a registry follows its clusters',
    [web, make.policy('web', web, {}), settings, make.policy('settings', settings, {})],
    ofGold,
    labelling('a', { tier: 'gold' }),
    WORKLOADS,
    takingDown('b', true),
    removing(WORKLOADS),
  ),
];
