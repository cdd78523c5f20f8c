// A Job that has finished, or an Indexed one that has begun, is not placed again.
import { type Binding, clustersKeeping, type TargetCluster } from '@flotilla/kinds/binding';
import type { Rejection } from './filters/filter.ts';
import type { Member } from './fleet.ts';

export interface KeptJob {
  readonly clusters: readonly TargetCluster[];
  /** Of every other cluster. */
  readonly rejection: Rejection;
}

export function keptJob({ spec, status }: Binding, members: readonly Member[]): KeptJob | undefined {
  const names = clustersKeeping(status?.job);
  if (!names) return undefined;
  const hasFinished = status?.job?.outcome !== undefined;
  const clusters = names
    .filter((name) => members.some((member) => member.name === name && !member.isLeaving))
    .map(
      (name) => (hasFinished && spec.clusters?.find((one) => one.name === name)) || { name, replicas: spec.replicas },
    );
  const phrase = hasFinished ? 'would run a finished Job again' : "would run the Job's completed indexes again";
  return { clusters, rejection: { code: 'JobWouldRepeat', phrase } };
}
