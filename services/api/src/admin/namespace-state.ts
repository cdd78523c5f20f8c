// What a plan of some namespaces gets of the rest of the control plane: enough to decide by, and nothing of other namespaces.
import { stringifyJson } from '@flotilla/base/json';
import {
  ClusterResourceBinding,
  mayBeInFlight,
  podsOf,
  type Reservation,
  unitsInFlight,
} from '@flotilla/kinds/binding';
import { Cluster, isExecutionNamespace } from '@flotilla/kinds/cluster';
import { isNamespace, type ResourceSelector } from '@flotilla/kinds/template';
import { clusterOf } from '@flotilla/kinds/work';
import {
  groupKindOf,
  identityOf,
  isTerminating,
  keyOf,
  type KubeObject,
  LAST_APPLIED,
  withMetadata,
  withoutMarks,
} from '@flotilla/kube';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import type { QueryContext } from './context.ts';

/** Its history can name anything. */
const bare = (object: KubeObject) => withMetadata(withoutMarks(object, [LAST_APPLIED]), { managedFields: undefined });

function withoutAccess(cluster: Cluster): Cluster {
  const { apiEndpoint, secretRef, impersonatorSecretRef, proxyURL, proxyHeader, ...spec } = cluster.spec;
  return { ...cluster, spec };
}

/** Gives an object as the owners of these namespaces may see it, or nothing. */
export function viewFrom(namespaces: readonly string[], kinds: readonly Kind[]) {
  const clusterScoped = new Set(kinds.filter(({ namespaced }) => !namespaced).map(groupKindOf));
  const isOwn = (object: KubeObject) =>
    namespaces.includes(isNamespace(object) ? object.metadata.name : (object.metadata.namespace ?? ''));

  function couldSelect(selector: ResourceSelector): boolean {
    const namespace = isNamespace(selector) ? selector.name : selector.namespace;
    return (
      (isNamespace(selector) || !clusterScoped.has(groupKindOf(selector))) &&
      (!namespace || namespaces.includes(namespace))
    );
  }

  /** A cluster-wide policy keeps the selectors that reach here. Its status counts what it holds elsewhere. */
  function narrowed(object: KubeObject): KubeObject | undefined {
    const spec = object.spec as { resourceSelectors?: ResourceSelector[] } | undefined;
    if (!spec?.resourceSelectors?.length) return object;
    const resourceSelectors = spec.resourceSelectors.filter(couldSelect);
    return resourceSelectors.length > 0
      ? { ...object, spec: { ...spec, resourceSelectors }, status: undefined }
      : undefined;
  }

  return (kind: Kind, object: KubeObject): KubeObject | undefined => {
    const contents = kind.embeddedIn?.(object) ?? [object];
    if (contents.length > 0 && contents.every(isOwn)) return object;
    if (kind === builtIn.Namespace) {
      const { name } = object.metadata;
      return name === IDENTITY_NAMESPACE || isExecutionNamespace(name) ? bare(object) : undefined;
    }
    if (kind === Cluster) return withoutAccess(bare(object) as Cluster);
    const decides = (kind.affectsPlans ?? kind.isNotedInPlans) && !kind.namespaced && kind !== ClusterResourceBinding;
    return decides ? narrowed(bare(object)) : undefined;
  };
}

/** What other namespaces have been given and the clusters have yet to report. Pods that are alike are counted together. */
export function reservedElsewhere(
  namespaces: readonly string[],
  { bindings, worksByBinding, allObjects, now }: QueryContext,
): Reservation[] {
  const reserved = new Map<string, Reservation>();
  for (const binding of bindings.values()) {
    const { metadata, spec } = binding;
    if (namespaces.includes(metadata.namespace ?? '') || isTerminating(binding) || !mayBeInFlight(binding, now())) {
      continue;
    }
    // As for the scheduler, a Secret takes no room.
    if (!allObjects.has(identityOf(spec.resource)) || groupKindOf(spec.resource) === groupKindOf(builtIn.Secret)) {
      continue;
    }
    const works = worksByBinding.get(keyOf(metadata)).filter((work) => !isTerminating(work));
    const accounted = new Map(works.map((work) => [clusterOf(work), work.status?.accountedReplicas ?? 0]));
    const pods = podsOf(binding);
    for (const { cluster, units } of unitsInFlight(binding, accounted)) {
      const key = stringifyJson([cluster, pods]);
      reserved.set(key, { cluster, pods, units: units + (reserved.get(key)?.units ?? 0) });
    }
  }
  return [...reserved.values()];
}
