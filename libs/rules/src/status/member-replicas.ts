// What a divided workload's copies have been scaled to on their members, and whether its template may follow that.
import { numberAt, objectAt, own } from '@flotilla/base/json';
import { type Binding, isDivided, originOf, type TargetCluster } from '@flotilla/kinds/binding';
import { AWAITING_EDIT, retainsReplicas } from '@flotilla/kinds/template';
import { clusterOf, isApplied, manifestsOf, reportIn, shareIn, type Work } from '@flotilla/kinds/work';
import { generationOf, isTerminating, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { maxReplicasIn } from './hpa.ts';

const MAX_REPLICAS = 2 ** 31 - 1;

export interface ScaledWorkload {
  readonly kind: Kind;
  readonly template: KubeObject;
  readonly binding: Binding;
  readonly works: readonly Work[];
  /** The Works of the HorizontalPodAutoscalers that target it. */
  readonly hpaWorks: readonly Work[];
  readonly hasFederatedHpa: boolean;
  readonly isUp: (cluster: string) => boolean;
}

export interface CopyCount {
  readonly cluster: string;
  readonly share: number;
  readonly replicas: number;
}

type WorkloadObstacle = 'ServiceDown' | 'FederatedHPA' | 'Applied' | 'LazyPolicy' | 'Moving' | 'NotPlaced';

/** The one that is most worth telling comes first. */
const COPY_OBSTACLES = ['ClusterNotReady', 'NoAutoscaler', 'AboveMaximum', 'NotReported'] as const;
type CopyObstacle = (typeof COPY_OBSTACLES)[number];

/** Why the sum is not to be written. */
export type SyncObstacle =
  { readonly cause: WorkloadObstacle } | { readonly cause: CopyObstacle; readonly clusters: readonly string[] };

export type MemberReplicas =
  | { readonly replicas: number; readonly copies: readonly CopyCount[]; readonly obstacle?: undefined }
  | { readonly obstacle: SyncObstacle };

/** A custom kind with no scale subresource is taken to follow the convention. */
export const scaleOf = ({ scale }: Kind): NonNullable<Kind['scale']> =>
  scale ?? { specReplicas: ['spec', 'replicas'], statusReplicas: ['status', 'replicas'] };

const replicasIn = (object: KubeObject | undefined, kind: Kind) => numberAt(object, ...scaleOf(kind).specReplicas);

/** Whether a manifest that is applied on the server's side sets them. */
function hasAppliedReplicas({ metadata: { managedFields = [] } }: KubeObject, kind: Kind): boolean {
  const path = scaleOf(kind).specReplicas.map((field) => `f:${field}`);
  return managedFields.some(({ operation, fieldsV1 }) => operation === 'Apply' && objectAt(fieldsV1, ...path));
}

/** Whether the copy is on the member as the Work now has it, and its report is up to date. */
function isInPlace(work: Work): boolean {
  const report = reportIn(work);
  const isDelivered = isApplied(work) && !isTerminating(work) && !work.spec.suspendDispatching;
  return isDelivered && report !== undefined && !report.stale && !report.drifted?.deleted;
}

function workloadObstacleOf({
  kind,
  template,
  binding,
  hasFederatedHpa,
}: ScaledWorkload): WorkloadObstacle | undefined {
  const { spec, status } = binding;
  if (hasFederatedHpa) return 'FederatedHPA';
  // The tool's next apply would fail with a conflict, or undo the sum.
  if (hasAppliedReplicas(template, kind)) return 'Applied';
  // A write of the replicas would pass for the edit that the policy waits for.
  if (own(template.metadata.annotations, AWAITING_EDIT) !== undefined) return 'LazyPolicy';
  // An old copy and its replacement run side by side, and neither count is what is needed.
  if (spec.gracefulEvictionTasks?.length) return 'Moving';
  // A decision that refuses the new count leaves the old shares, and their copies can still be followed.
  const isDecided =
    spec.replicas === replicasIn(template, kind) && status?.schedulerObservedGeneration === generationOf(binding);
  return isDecided && spec.clusters?.some(({ replicas }) => replicas) ? undefined : 'NotPlaced';
}

function countOn({ name, replicas: share }: TargetCluster, workload: ScaledWorkload): number | CopyObstacle {
  if (!workload.isUp(name)) return 'ClusterNotReady';
  const work = workload.works.find((one) => clusterOf(one) === name);
  if (!work || !isInPlace(work) || shareIn(work) !== share) return 'NotReported';
  const [[manifest], { scaledByMember, scaledTo } = {}] = [manifestsOf(work), reportIn(work)];
  const hpas = workload.hpaWorks.filter((one) => clusterOf(one) === name && isInPlace(one));
  // A copy that follows its share would change the sum, which would change its share again.
  if (!scaledByMember && hpas.length === 0 && !(manifest && retainsReplicas(manifest))) return 'NoAutoscaler';

  // An older agent says that it is scaled, and not to what.
  const replicas = scaledByMember ? scaledTo : replicasIn(manifest, workload.kind);
  if (replicas === undefined) return 'NotReported';
  // The autoscaler is about to lower it, and meanwhile the excess must not start copies elsewhere.
  return hpas.length > 0 && hpas.every((hpa) => replicas > maxReplicasIn(hpa)) ? 'AboveMaximum' : replicas;
}

/** A template at 0 has been stopped by its user, and stays so. */
const isToFollow = ({ kind, template, binding }: ScaledWorkload) =>
  retainsReplicas(template) &&
  !isTerminating(template) &&
  (replicasIn(template, kind) ?? 0) > 0 &&
  originOf(binding) === 'policy' &&
  isDivided(binding);

/** Nothing for a template that is not meant to follow its copies. */
export function memberReplicasOf(workload: ScaledWorkload): MemberReplicas | undefined {
  if (!isToFollow(workload)) return undefined;
  const cause = workloadObstacleOf(workload);
  if (cause) return { obstacle: { cause } };

  const counts = (workload.binding.spec.clusters ?? []).map((target) => ({ target, count: countOn(target, workload) }));
  for (const cause of COPY_OBSTACLES) {
    const clusters = counts.filter(({ count }) => count === cause).map(({ target }) => target.name);
    if (clusters.length > 0) return { obstacle: { cause, clusters } };
  }
  const copies = counts.flatMap(({ target: { name, replicas: share = 0 }, count }) =>
    typeof count === 'number' ? { cluster: name, share, replicas: count } : [],
  );
  const sum = copies.reduce((total, { replicas }) => total + replicas, 0);
  // With fewer replicas than clusters, a busy copy could lose its share to an idle one. And 0 would stop them all for good.
  return { copies, replicas: Math.min(Math.max(sum, copies.length), MAX_REPLICAS) };
}
