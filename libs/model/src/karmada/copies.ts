// What a Work says of its copy.
import { conditionOf } from '../conditions.ts';
import { numberAt, own } from '../json.ts';
import { generationOf, isTerminating } from '../object.ts';
import type { Binding } from './binding.ts';
import type { Work } from './work.ts';

/** The generation of its binding that a Work was rendered for. */
export const BINDING_GENERATION = 'flotilla.dev/binding-generation';
/** On a Work that is to last until its copy and that copy's pods have really gone. */
export const AWAIT_EXIT = 'flotilla.dev/await-exit';

export const isRenderedFor = (work: Work, binding: Binding): boolean =>
  own(work.metadata.annotations, BINDING_GENERATION) === String(generationOf(binding));

export function isApplied(work: Work): boolean {
  const applied = conditionOf(work, 'Applied');
  return applied?.status === 'True' && applied.observedGeneration === generationOf(work);
}

export const reportIn = (work: Work | undefined) => work?.status?.manifestStatuses?.[0];

export const hasOldReplicas = (status: unknown): boolean =>
  (numberAt(status, 'replicas') ?? 0) > (numberAt(status, 'updatedReplicas') ?? Infinity);

export const isSuspendedOn = ({ spec: { suspension } }: Binding, cluster: string): boolean =>
  suspension?.dispatching === true || (suspension?.dispatchingOnClusters?.clusterNames?.includes(cluster) ?? false);

/**
 * Whether the copy is healthy as the Work now stands. Health alone is not enough: a Deployment of one replica passes
 * for healthy while its old pod serves and its new one cannot start.
 */
export function isUpAndRunning(work: Work | undefined): boolean {
  if (!work || isTerminating(work) || !isApplied(work)) return false;
  const { health, status } = reportIn(work) ?? {};
  return health === 'Healthy' && !hasOldReplicas(status);
}
