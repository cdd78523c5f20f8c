// What a binding records of the copies that are on their way out.
import { count, described, flag, int32, list, mapOf, oneOf, struct, text, time } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

export const targetClusterSchema = struct(
  { name: described('The name of the Cluster.', text) },
  {
    replicas: described('Its share of the replicas.', count),
    components: described(
      'Its share of each component.',
      list(
        struct(
          { name: described('The name of the component.', text) },
          { replicas: described('How many replicas of it the cluster runs.', count) },
        ),
      ),
    ),
  },
);

export const evictionTaskSchema = struct(
  {
    fromCluster: described('The cluster that the copy is leaving.', text),
    producer: described('What asked for the eviction.', text),
    reason: described('Why, such as TaintUntolerated, ApplicationFailure, ReplicasUnschedulable or Handover.', text),
  },
  {
    message: described('The cause, in words.', text),
    replicas: described('How many replicas the old copy has.', count),
    purgeMode: described(
      'When the old copy is deleted: Directly is before the new one starts, Gracefully once that is healthy, and Never only when suppressDeletion is set to false.',
      oneOf('Directly', 'Gracefully', 'Never'),
    ),
    gracePeriodSeconds: described(
      "The grace period of this eviction. The default is the scheduler's --graceful-eviction-timeout.",
      int32,
    ),
    suppressDeletion: described('True keeps the old copy. False ends the eviction now, in any mode.', flag),
    preservedLabelState: described('Labels with state from the old copy, for the one that replaces it.', mapOf(text)),
    clustersBeforeFailover: described('The clusters that the workload was on when the eviction began.', list(text)),
    creationTimestamp: described('When the eviction began.', time),
    previous: described(
      'The placement that it ended, which a cancellation brings back.',
      struct(
        { clusters: described('The clusters and their shares.', list(targetClusterSchema)) },
        { affinityName: described('The term of clusterAffinities that was in use.', text) },
      ),
    ),
    abandoned: described(
      'The old cluster has not answered for the whole grace period, so Directly waits for it no longer.',
      flag,
    ),
  },
);

export const displacementSchema = struct(
  {
    cluster: described('The cluster that it was moved off.', text),
    reason: described('The reason of the eviction.', text),
    since: described('When it was moved.', time),
  },
  {
    failed: described('The workload itself failed there, and has not been edited since.', flag),
    drained: described('The cluster was being drained.', flag),
  },
);

export type EvictionTask = Static<typeof evictionTaskSchema>;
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
