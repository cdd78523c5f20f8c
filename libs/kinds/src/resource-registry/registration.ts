// What the registries select. The cache and the search proxy both go by this, so they show the same objects.
import { compareText } from '@flotilla/base/json';
import { isConditionTrue, type ObjectType, typeKeyOf } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { agentOf, type Cluster, matchesAffinity } from '../cluster/index.ts';
import type { ResourceRegistry } from './kind.ts';

type SelectedKind = Pick<Kind, 'apiVersion' | 'kind' | 'namespaced'>;

export interface Registration {
  /** Sorted, and never empty. Without it, every namespace, or the kind has none. */
  readonly namespaces?: readonly string[];
}

const selectorsFor = ({ spec }: ResourceRegistry, { apiVersion, kind }: ObjectType) =>
  spec.resourceSelectors.filter((one) => one.apiVersion === apiVersion && one.kind === kind);

/** Whether some registry names this version of the kind, on whichever clusters. */
export const isRegistered = (registries: readonly ResourceRegistry[], type: ObjectType): boolean =>
  registries.some((registry) => selectorsFor(registry, type).length > 0);

/** The kinds that these registries name, each once. One that the control plane does not serve cannot be collected. */
export function selectedKindsOf(registries: readonly ResourceRegistry[], { served }: Catalog) {
  const selectors = registries.flatMap(({ spec }) => spec.resourceSelectors);
  const types = [...new Map(selectors.map((one) => [typeKeyOf(one), typeOf(one)])).values()];
  const find = (type: ObjectType) => served.find((one) => one.apiVersion === type.apiVersion && one.kind === type.kind);
  return { kinds: types.flatMap((type) => find(type) ?? []), unknown: types.filter((type) => !find(type)) };
}

export const targetsCluster = ({ spec }: ResourceRegistry, cluster: Cluster): boolean =>
  matchesAffinity(cluster, spec.targetCluster ?? {});

/** Only a complete list of its APIs can show that. */
export const lacksKind = (cluster: Cluster, { apiVersion, kind }: ObjectType): boolean =>
  isConditionTrue(cluster, 'CompleteAPIEnablements') &&
  !cluster.status?.apiEnablements?.some(
    ({ groupVersion, resources }) => groupVersion === apiVersion && resources?.some((one) => one.kind === kind),
  );

/**
 * Whether a kind is registered on a cluster, and in which namespaces. It is not where the cluster lacks the kind, nor
 * outside the namespaces that its agent is limited to. Readiness is left to the caller, who has to name what is missing.
 */
export function registrationOf(
  registries: readonly ResourceRegistry[],
  kind: SelectedKind,
  cluster: Cluster,
): Registration | undefined {
  const selected = registries
    .filter((registry) => targetsCluster(registry, cluster))
    .flatMap((registry) => selectorsFor(registry, kind))
    .map(({ namespace = '' }) => namespace);
  if (selected.length === 0 || lacksKind(cluster, kind)) return undefined;
  const reachable = agentOf(cluster)?.namespaces;
  if (!kind.namespaced) return reachable ? undefined : {};
  const namespaces = selected.includes('') ? reachable : selected.filter((one) => reachable?.includes(one) ?? true);
  if (!namespaces) return {};
  return namespaces.length > 0 ? { namespaces: [...new Set(namespaces)].sort(compareText) } : undefined;
}
