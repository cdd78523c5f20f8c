// Stands in for the executor: members take whatever they are sent, and it is healthy at once.
import { unlessEmpty } from '@flotilla/base/json';
import { watch, type Watch } from '@flotilla/controller';
import { SERVED_KINDS } from '@flotilla/kinds';
import { BINDING_KINDS } from '@flotilla/kinds/binding';
import { type ApiEnablement, Cluster, type ClusterStatus } from '@flotilla/kinds/cluster';
import { MaintenanceWindow } from '@flotilla/kinds/maintenance-window';
import { ROLLOUT_KINDS, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { clusterOf, isToStop, manifestsOf, Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import {
  conditionsWith,
  generationOf,
  groupKindOf,
  isTerminating,
  keyOf,
  type KubeObject,
  withoutFinalizer,
} from '@flotilla/kube';
import { builtIn, type Definition, kindsDefinedBy } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { isUpAndRunning } from '@flotilla/rules/status';
import { followCatalog } from '@flotilla/runtime';
import type { Runtime } from '@flotilla/runtime/process';
import { put, remove } from '@flotilla/store';

const UNLIMITED = '1P';

export interface IdealMembers {
  /** Gives a cluster the status that its file has. As far as that is silent, it is Ready, serves every kind and has room for anything. */
  describe(name: string, status: ClusterStatus | undefined): Promise<void>;
  /** The clusters whose room is not known. */
  readonly withUnknownRoom: ReadonlySet<string>;
  /** They are taken out of the store, unless rollouts are kept, since a plan is of the end of a rollout. */
  readonly rolloutPolicies: ReadonlyMap<string, RolloutPolicy>;
  /** Likewise. */
  readonly windows: ReadonlyMap<string, MaintenanceWindow>;
}

function asDelivered(work: Work, now: number): Work {
  if (isTerminating(work)) return withoutFinalizer(work, WORK_FINALIZER);
  if (work.spec.suspendDispatching) return work;
  if (isToStop(work)) return { ...work, status: { ...work.status, jobStopped: true } };
  const applied = {
    type: 'Applied',
    status: 'True',
    reason: 'Planned',
    message: '',
    observedGeneration: generationOf(work),
  } as const;
  const identifier = { ordinal: 0, version: '', kind: '', resource: '', name: '' };
  const status = {
    conditions: conditionsWith(work, now, applied),
    manifestStatuses: [{ identifier, health: 'Healthy' } as const],
  };
  return isUpAndRunning(work) ? work : { ...work, status: { ...work.status, ...status } };
}

function serving(known: readonly ApiEnablement[] = [], kinds: readonly Kind[]): ApiEnablement[] {
  const isNew = ({ apiVersion, kind }: Kind) =>
    !known.some((api) => api.groupVersion === apiVersion && api.resources?.some((one) => one.kind === kind));
  return [
    ...known,
    ...kinds
      .filter(isNew)
      .map(({ apiVersion, kind, plural }) => ({ groupVersion: apiVersion, resources: [{ name: plural, kind }] })),
  ];
}

/** Every replica takes a pod, so a file that gives only cpu and memory would otherwise have room for nothing. */
function withRoomForPods(status: ClusterStatus): ClusterStatus {
  const allocatable = unlessEmpty(status.resourceSummary?.allocatable);
  return allocatable
    ? { ...status, resourceSummary: { ...status.resourceSummary, allocatable: { pods: UNLIMITED, ...allocatable } } }
    : status;
}

export async function startIdealMembers(
  runtime: Runtime,
  { keepsRollouts }: { keepsRollouts: boolean },
): Promise<IdealMembers> {
  const { cache, clock, objects } = runtime;
  const [works, clusters, bindings] = [cache.view(Work), cache.view(Cluster), cache.view(...BINDING_KINDS)];
  const catalog = followCatalog(cache, SERVED_KINDS);
  const definitionsIn = (work: Work) =>
    manifestsOf(work).filter(
      (one) => groupKindOf(one) === groupKindOf(builtIn.CustomResourceDefinition),
    ) as Definition[];
  const definitionWorks = works.index((work) => (definitionsIn(work).length > 0 ? [clusterOf(work)] : []));
  const resources = bindings.index(({ spec }) =>
    [spec, ...(spec.components ?? [])].flatMap((one) => Object.keys(one.replicaRequirements?.resourceRequest ?? {})),
  );
  const [withUnknownRoom, servingAll] = [new Set<string>(), new Set<string>()];
  const [rolloutPolicies, windows] = [new Map<string, RolloutPolicy>(), new Map<string, MaintenanceWindow>()];
  const manager = await runtime.controllers.start('executor', { partitions: 1 });

  function withIdealStatus(cluster: Cluster): Cluster {
    const {
      metadata: { name },
      status,
    } = cluster;
    const sent = definitionWorks
      .get(name)
      .flatMap(definitionsIn)
      .flatMap(kindsDefinedBy)
      .map(({ kind }) => kind);
    const apiEnablements = servingAll.has(name) ? serving([], catalog().served) : serving(status?.apiEnablements, sent);
    const allocatable = Object.fromEntries(['pods', ...resources.values()].map((resource) => [resource, UNLIMITED]));
    const assumed = {
      ...((servingAll.has(name) || sent.length > 0) && { apiEnablements }),
      ...(withUnknownRoom.has(name) && { resourceSummary: { allocatable } }),
    };
    return unlessEmpty(assumed) ? { ...cluster, status: { ...status, ...assumed } } : cluster;
  }

  function keep<T extends KubeObject>(kind: Kind<T>, change: (stored: T) => T | undefined, ...watches: Watch[]): void {
    const view = cache.view(kind);
    manager.add({
      name: `ideal-${kind.plural}`,
      for: watch(view),
      watches,
      async reconcile(key, { commit }) {
        const stored = view.get(key);
        const draft = stored && change(stored);
        if (stored) await commit([draft ? put(kind, stored, draft) : remove(kind, stored)]);
      },
    });
  }
  const assumedClusters = () => [...withUnknownRoom, ...servingAll];
  keep(Work, (work) => asDelivered(work, clock.now()));
  for (const kind of keepsRollouts ? [] : ROLLOUT_KINDS) {
    keep(kind, (policy) => void rolloutPolicies.set(keyOf(policy.metadata), policy));
  }
  keep(MaintenanceWindow, (window) => void windows.set(window.metadata.name, window));
  keep(
    Cluster,
    withIdealStatus,
    watch(works).to(({ object }) => (definitionsIn(object).length > 0 ? clusterOf(object) : [])),
    watch(bindings).toAll(assumedClusters),
    watch(cache.view(builtIn.CustomResourceDefinition)).toAll(assumedClusters),
  );

  return {
    withUnknownRoom,
    rolloutPolicies,
    windows,
    async describe(name, given) {
      const cluster = clusters.get(name);
      if (!cluster || (cluster.status?.conditions && !given)) return;
      for (const [names, isKnown] of [
        [servingAll, given?.apiEnablements],
        [withUnknownRoom, given?.resourceSummary],
      ] as const) {
        if (isKnown) names.delete(name);
        else names.add(name);
      }
      const ready = { type: 'Ready', status: 'True', reason: 'Assumed', message: '' } as const;
      const status = { conditions: conditionsWith({}, clock.now(), ready), ...(given && withRoomForPods(given)) };
      await objects.write(put(Cluster, cluster, { ...cluster, status }));
    },
  };
}
