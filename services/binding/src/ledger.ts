import {
  type Binding,
  BINDING_KINDS,
  bindingKeyOf,
  Cluster,
  clusterOf,
  executionNamespace,
  identify,
  identityOf,
  isTerminating,
  keyOf,
  type KubeObject,
  manifestsOf,
  Mark,
  own,
  SNAPSHOT_KINDS,
  type TargetCluster,
  templateIn,
  Work,
} from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import type { Slot } from './render.ts';
import { newWorkName } from './work-name.ts';

const placeOf = (cluster: string, object: KubeObject) => `${cluster} ${identify(object)}`;

/** What this service's controllers look up in the cache. */
export function openLedger({ cache, newUid }: Runtime) {
  const bindings = cache.view(...BINDING_KINDS);
  const snapshots = cache.view(...SNAPSHOT_KINDS);
  const clusters = cache.view(Cluster);
  const works = cache.view(Work);
  const worksByPlace = works.index((work) => manifestsOf(work).map((manifest) => placeOf(clusterOf(work), manifest)));

  const isOpen = (name: string) => {
    const cluster = clusters.get(name);
    return cluster !== undefined && !isTerminating(cluster);
  };

  return {
    bindings,
    snapshots,
    clusters,
    works,
    worksByBinding: works.index((work) => [bindingKeyOf(work)]),
    bindingsByTemplate: bindings.index(({ spec }) => [identityOf(spec.resource)]),
    bindingsByCluster: bindings.index(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []),

    /** Whether the cluster exists, and is not leaving. */
    isOpen,
    targetsOf: ({ spec }: Binding): TargetCluster[] => spec.clusters?.filter(({ name }) => isOpen(name)) ?? [],
    templateOf: (binding: Binding) => templateIn(snapshots.get(keyOf(binding.metadata)), binding),

    /** The Work that carries an object to a cluster, whoever it belongs to, or else a place for a new one. */
    slotFor(cluster: string, object: KubeObject): Slot {
      const [stored] = worksByPlace.get(placeOf(cluster, object));
      const namespace = executionNamespace(cluster);
      const name =
        stored?.metadata.name ?? newWorkName(object, (name) => works.get(keyOf({ namespace, name })) !== undefined);
      return { name: { namespace, name }, id: own(stored?.metadata.labels, Mark.workId) ?? newUid(), stored };
    },
  };
}

export type Ledger = ReturnType<typeof openLedger>;
