// What a ResourceRegistry asks for, set against what the replicas of the search service hold.
import { compareText } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import {
  lacksKind,
  registrationOf,
  type ResourceRegistry,
  selectedKindsOf,
  targetsCluster,
} from '@flotilla/kinds/resource-registry';
import { isConditionTrue, type ObjectType } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';

/** As a replica reports it. Only `Synced` and `Stale` have objects. */
export type CacheState = 'Synced' | 'Stale' | 'Syncing' | 'OverLimit' | 'Forbidden' | 'Failed';

export interface KindOnCluster extends ObjectType {
  readonly cluster: string;
  readonly state: CacheState | 'ClusterNotReady' | 'NotServed' | 'OutOfReach';
  readonly message: string;
  readonly objects: number;
  readonly bytes: number;
}

type Report = Partial<Omit<KindOnCluster, 'state'> & { state: string }>;

export interface RegistryAssessment {
  /** The control plane does not serve them. */
  readonly unknownKinds: readonly ObjectType[];
  /** By cluster, and then in the order of the selectors. */
  readonly caches: readonly KindOnCluster[];
  readonly objects: number;
  readonly bytes: number;
  /** `Cached`, or the most severe reason why not. */
  readonly reason: 'Cached' | 'UnknownKind' | 'NoCluster' | KindOnCluster['state'];
  readonly message: string;
}

/** Not every cluster has every kind, so that is no failure. */
export const isFailure = ({ state }: KindOnCluster): boolean =>
  !['Synced', 'Syncing', 'NotServed', 'OutOfReach'].includes(state);

const keyOf = ({ cluster = '', apiVersion = '', kind = '' }: Report) => `${cluster}/${apiVersion}/${kind}`;

function obstacleTo(registry: ResourceRegistry, kind: Kind, cluster: Cluster): Report | undefined {
  if (lacksKind(cluster, kind)) return { state: 'NotServed', message: 'the cluster does not serve this kind' };
  if (!registrationOf([registry], kind, cluster)) {
    return { state: 'OutOfReach', message: "it is outside the namespaces of the cluster's agent" };
  }
  return isConditionTrue(cluster, 'Ready')
    ? undefined
    : { state: 'ClusterNotReady', message: 'the cluster is not ready' };
}

function verdictOn(
  caches: readonly KindOnCluster[],
  unknownKinds: readonly ObjectType[],
): Pick<RegistryAssessment, 'reason' | 'message'> {
  if (unknownKinds.length > 0) {
    const names = unknownKinds.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`).join(', ');
    return { reason: 'UnknownKind', message: `the control plane does not serve ${names}` };
  }
  if (caches.length === 0) return { reason: 'NoCluster', message: 'spec.targetCluster matches no cluster' };
  const [first, ...others] = caches.filter(isFailure);
  if (first) {
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    return { reason: first.state, message: `${first.kind} on ${first.cluster}${more}: ${first.message}` };
  }
  if (caches.some(({ state }) => state === 'Syncing')) {
    return { reason: 'Syncing', message: 'some clusters have yet to be listed' };
  }
  return caches.some(({ state }) => state === 'Synced')
    ? { reason: 'Cached', message: 'all that it selects is cached' }
    : { reason: 'NoCluster', message: 'no cluster that it targets offers what it selects' };
}

export function assessRegistry(
  registry: ResourceRegistry,
  clusters: readonly Cluster[],
  catalog: Catalog,
  reports: readonly Report[],
): RegistryAssessment {
  const reported = new Map(reports.map((one) => [keyOf(one), one]));
  const { kinds, unknown: unknownKinds } = selectedKindsOf([registry], catalog);
  const caches = clusters
    .filter((cluster) => targetsCluster(registry, cluster))
    .sort((a, b) => compareText(a.metadata.name, b.metadata.name))
    .flatMap((cluster) =>
      kinds.map((kind): KindOnCluster => {
        const subject = { cluster: cluster.metadata.name, ...typeOf(kind) };
        const found = obstacleTo(registry, kind, cluster) ?? reported.get(keyOf(subject));
        const { state = 'Syncing', message = '', objects = 0, bytes = 0 } = found ?? {};
        return { ...subject, state: state as KindOnCluster['state'], message, objects, bytes };
      }),
    );
  const total = (figure: 'objects' | 'bytes') => caches.reduce((sum, one) => sum + one[figure], 0);
  return { unknownKinds, caches, objects: total('objects'), bytes: total('bytes'), ...verdictOn(caches, unknownKinds) };
}
