import type { Cluster, Survey } from '@flotilla/kinds/cluster';
import { conditionOf, conditionsWith, type ConditionUpdate } from '@flotilla/kube';

function apiCondition({ apiEnablements, apiFault = '' }: Survey): ConditionUpdate {
  const type = 'CompleteAPIEnablements';
  if (!apiEnablements) return { type, status: 'False', reason: 'Empty', message: apiFault };
  const silent = apiEnablements.filter(({ resources }) => !resources).map(({ groupVersion }) => groupVersion);
  return silent.length > 0
    ? { type, status: 'False', reason: 'Partial', message: `no answer for ${silent.join(', ')}` }
    : { type, status: 'True', reason: 'Complete', message: 'every API was discovered' };
}

function capacityCondition({ capacity, capacityFault = '' }: Survey, faultReason: string): ConditionUpdate {
  const type = 'CapacityKnown';
  return capacity
    ? { type, status: 'True', reason: 'Collected', message: 'nodes and pods are being followed' }
    : { type, status: 'False', reason: faultReason, message: capacityFault };
}

/** A cluster has this condition only from its first fault on. */
function quotaCondition(cluster: Cluster, { quotaFault }: Survey): ConditionUpdate[] {
  const type = 'QuotasKnown';
  if (quotaFault) return [{ type, status: 'False', reason: 'CollectionFailed', message: quotaFault }];
  const known = { type, status: 'True', reason: 'Collected', message: 'quotas are being followed' } as const;
  return conditionOf(cluster, type) ? [known] : [];
}

/** A part that failed leaves the last good value in place, and a condition that says why. */
export function withSurvey(cluster: Cluster, survey: Survey, now: number, faultReason = 'CollectionFailed'): Cluster {
  const { status } = cluster;
  const lastKnown = new Map(status?.apiEnablements?.map((one) => [one.groupVersion, one]));
  const apis = survey.apiEnablements?.flatMap((one) => (one.resources ? one : (lastKnown.get(one.groupVersion) ?? [])));
  return {
    ...cluster,
    status: {
      ...status,
      ...survey.capacity,
      kubernetesVersion: survey.kubernetesVersion ?? status?.kubernetesVersion,
      apiEnablements: apis ?? status?.apiEnablements,
      conditions: conditionsWith(
        cluster,
        now,
        apiCondition(survey),
        capacityCondition(survey, faultReason),
        ...quotaCondition(cluster, survey),
      ),
    },
  };
}
