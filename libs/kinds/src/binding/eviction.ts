// What a binding records of the copies that are on their way out.
import { count, flag, int32, list, mapOf, oneOf, struct, text, time } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

export const targetClusterSchema = struct(
  { name: text },
  { replicas: count, components: list(struct({ name: text }, { replicas: count })) },
);

export const evictionTaskSchema = struct(
  { fromCluster: text, producer: text, reason: text },
  {
    message: text,
    replicas: count,
    purgeMode: oneOf('Directly', 'Gracefully', 'Never'),
    gracePeriodSeconds: int32,
    suppressDeletion: flag,
    preservedLabelState: mapOf(text),
    clustersBeforeFailover: list(text),
    creationTimestamp: time,
    /** Ours: the placement that it ended, which a cancellation brings back. */
    previous: struct({ clusters: list(targetClusterSchema) }, { affinityName: text }),
    /** Ours: the old cluster has not answered for the whole grace period, so `Directly` waits for it no longer. */
    abandoned: flag,
  },
);

export const displacementSchema = struct(
  { cluster: text, reason: text, since: time },
  {
    /** The workload itself failed there, and has not been edited since. */
    failed: flag,
  },
);

export type EvictionTask = Static<typeof evictionTaskSchema>;
/** A cluster that the workload was moved off against its placement, and has not returned to. */
export type Displacement = Static<typeof displacementSchema>;

export const EvictionReason = {
  taint: 'TaintUntolerated',
  application: 'ApplicationFailure',
  unschedulable: 'ReplicasUnschedulable',
  /** Nothing is wrong with the cluster. It only keeps its share until those that take it over are healthy. */
  handover: 'Handover',
} as const;

/** A binding has this condition only while a copy is leaving (true) or is due to (false). It says what that waits for. */
export const EVICTING = 'Evicting';

export const EVICTING_REASONS = [
  'Tolerated',
  'AwaitingFailback',
  'RateLimited',
  'MostClustersDown',
  'ClusterRecovering',
  'AwaitingReplacement',
  'AwaitingRemoval',
  'AwaitingJob',
  'NoReplacement',
  'StateUnavailable',
  'DeletionSuppressed',
] as const;
export type EvictingReason = (typeof EVICTING_REASONS)[number];

/** The reasons of that condition that do not pass by themselves. */
export const NEEDS_ATTENTION = ['NoReplacement', 'StateUnavailable', 'MostClustersDown', 'DeletionSuppressed'];
