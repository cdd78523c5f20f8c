// An autoscaler's conditions. The first three have the types and reasons of Kubernetes' own.
import { firstFew } from '@flotilla/base';
import type { ConditionUpdate } from '@flotilla/kube';
import type { Unread } from './observation.ts';
import type { Limit, Pace } from './pace.ts';

const MAX_CLUSTERS_NAMED = 5;
const MAX_QUOTE_LENGTH = 200;

const conditionOfType =
  (type: string) =>
  (holds: boolean, reason: string, message: string): ConditionUpdate => ({
    type,
    status: holds ? 'True' : 'False',
    reason,
    message,
  });

export const ableToScale = conditionOfType('AbleToScale');
export const scalingActive = conditionOfType('ScalingActive');
export const contested = conditionOfType('Contested');

export function scalingLimited(limit: Limit | undefined, wanted: number, { min, max }: Pace): ConditionUpdate {
  const messages: Record<Limit, string> = {
    TooFewReplicas: `${wanted} would be fewer than minReplicas, ${min}`,
    TooManyReplicas: `${wanted} would be more than maxReplicas, ${max}`,
    ScaleUpLimit: `going to ${wanted} at once would be faster than scaling up is allowed to be`,
    ScaleDownLimit: `going to ${wanted} at once would be faster than scaling down is allowed to be`,
  };
  const message = limit ? messages[limit] : 'no bound or rate limit applies';
  return conditionOfType('ScalingLimited')(limit !== undefined, limit ?? 'DesiredWithinRange', message);
}

export const notScheduled = (why: string): ConditionUpdate =>
  conditionOfType('ScalingLimited')(
    true,
    'NotScheduled',
    `the count could not be placed, so the copies stay as they are: ${why}`,
  );

export function clustersRead(unread: Unread): ConditionUpdate {
  const condition = conditionOfType('ClustersRead');
  if (unread.size === 0) return condition(true, 'AllClustersRead', 'every cluster that was asked has answered');
  const described = [...unread].map(([cluster, why]) => `${cluster} (${why.slice(0, MAX_QUOTE_LENGTH)})`);
  return condition(
    false,
    'ClusterNotRead',
    `the count is not lowered until these can be read: ${firstFew(described, MAX_CLUSTERS_NAMED)}`,
  );
}
