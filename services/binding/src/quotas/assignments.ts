// The Works that give clusters their part of a FederatedResourceQuota.
import { type FederatedResourceQuota, QUOTA_MARKS, quotaKeyOf, type UnappliedAssignment } from '@flotilla/kinds/quota';
import { bindingKeyOf, clusterOf, isApplied, isRenderedFrom, withFingerprint, Work } from '@flotilla/kinds/work';
import { conditionOf, isTerminating, keyOf, type KubeObject, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { ResourceList } from '@flotilla/kube/resources';
import { type Operation, put, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { renderForLabels } from '../render/render.ts';

/** What has become of one assignment: it is in force, by this Work, or it is not. */
export type Assignment =
  { readonly inForce: Work } | { readonly unapplied: UnappliedAssignment; readonly write?: Operation };

type Lookups = Pick<Caches, 'isOpen' | 'workTargetFor'>;

function resourceQuotaOf(quota: FederatedResourceQuota, hard: ResourceList): KubeObject {
  const { namespace, name } = quota.metadata;
  return { ...typeOf(builtIn.ResourceQuota), metadata: { namespace, name, uid: uidOf(quota) }, spec: { hard } };
}

function assign(quota: FederatedResourceQuota, clusterName: string, hard: ResourceList, caches: Lookups): Assignment {
  const unapplied = (reason: UnappliedAssignment['reason'], message: string) => ({
    unapplied: { clusterName, reason, message },
  });
  if (!caches.isOpen(clusterName)) return unapplied('NoCluster', 'no cluster of that name has joined');

  const manifest = resourceQuotaOf(quota, hard);
  const target = caches.workTargetFor(clusterName, manifest, []);
  const { storedWork } = target;
  if (storedWork && quotaKeyOf(storedWork) !== keyOf(quota.metadata)) {
    const binding = bindingKeyOf(storedWork);
    const owner = binding ? `binding ${binding}` : `Work ${keyOf(storedWork.metadata)}`;
    return unapplied('Conflict', `${owner} already delivers a ResourceQuota of this name`);
  }
  if (storedWork && isTerminating(storedWork)) return unapplied('Pending', 'an earlier ResourceQuota is being deleted');

  const pending = unapplied('Pending', 'the cluster has not confirmed it');
  if (!storedWork || !isRenderedFrom(manifest, storedWork)) {
    const { namespace = '', name } = quota.metadata;
    const work = renderForLabels(manifest, target, { [QUOTA_MARKS.namespace]: namespace, [QUOTA_MARKS.name]: name });
    return { ...pending, write: put(Work, storedWork, withFingerprint(work, storedWork, manifest)) };
  }
  if (isApplied(storedWork)) return { inForce: storedWork };
  const applied = conditionOf(storedWork, 'Applied');
  return applied?.status === 'False' ? unapplied('ApplyFailed', applied.message) : pending;
}

export const assignmentsOf = (quota: FederatedResourceQuota, caches: Lookups): Assignment[] =>
  (quota.spec.staticAssignments ?? []).map(({ clusterName, hard }) => assign(quota, clusterName, hard, caches));

/** `works` are those that carry the quota's labels. */
export const removalsFor = (quota: FederatedResourceQuota | undefined, works: readonly Work[]): Operation[] =>
  works
    .filter((work) => !isTerminating(work))
    .filter((work) => !quota?.spec.staticAssignments?.some(({ clusterName }) => clusterName === clusterOf(work)))
    .map((work) => remove(Work, work));
