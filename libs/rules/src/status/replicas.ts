// How many replicas a copy has. It reads the stored report, so it needs no call to the interpreter.
import { numberAt, own } from '@flotilla/base/json';
import { isApplied, manifestsOf, reportIn, shareIn, type Work } from '@flotilla/kinds/work';
import { groupKindOf, isTerminating, type ObjectType } from '@flotilla/kube';

/** A count that the kind does not keep is absent. */
export interface ReplicaCounts {
  /** How many the member has been asked for. */
  readonly desired?: number;
  /** How many it has made, of any revision. */
  readonly current?: number;
  readonly ready?: number;
  /** How many are of the latest revision. */
  readonly updated?: number;
}

type CountFields = { readonly [Count in keyof ReplicaCounts]?: string };

/** Kubernetes' convention, which most operators follow. */
const USUAL_FIELDS: CountFields = { current: 'replicas', ready: 'readyReplicas', updated: 'updatedReplicas' };

const DAEMON_FIELDS: CountFields = {
  desired: 'desiredNumberScheduled',
  current: 'currentNumberScheduled',
  ready: 'numberReady',
  updated: 'updatedNumberScheduled',
};

const FIELDS_BY_KIND: Readonly<Record<string, CountFields>> = {
  'DaemonSet.apps': DAEMON_FIELDS,
  'DaemonSet.apps.kruise.io': DAEMON_FIELDS,
};

/** From the status that a copy of this type has reported. */
export function countsIn(type: ObjectType, status: unknown): ReplicaCounts {
  const fields = own(FIELDS_BY_KIND, groupKindOf(type)) ?? USUAL_FIELDS;
  const count = (field: string | undefined) => (field ? numberAt(status, field) : undefined);
  const current = count(fields.current);
  return {
    desired: count(fields.desired),
    current,
    // Kubernetes leaves a zero out.
    ready: count(fields.ready) ?? (current === undefined ? undefined : 0),
    updated: count(fields.updated),
  };
}

/** From what a Work has sent, and what its copy has reported. */
export function countsOf(work: Work | undefined): ReplicaCounts {
  const [manifest] = work ? manifestsOf(work) : [];
  if (!work || !manifest) return {};
  const counts = countsIn(manifest, reportIn(work)?.status);
  return { ...counts, desired: counts.desired ?? numberAt(manifest, 'spec', 'replicas') ?? shareIn(work) };
}

/** Other than those that its update strategy holds back. */
function hasOldReplicas(work: Work): boolean {
  const { current = 0, updated = Infinity } = countsOf(work);
  return current > updated + (numberAt(reportIn(work)?.status, 'heldReplicas') ?? 0);
}

/**
 * Whether the copy is healthy as the Work now stands. Health alone is not enough: a Deployment of one replica passes
 * for healthy while its old pod serves and its new one cannot start.
 */
export function isUpAndRunning(work: Work | undefined): boolean {
  if (!work || isTerminating(work) || !isApplied(work)) return false;
  return reportIn(work)?.health === 'Healthy' && !hasOldReplicas(work);
}
