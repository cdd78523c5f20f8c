import { messageOf } from '@flotilla/base';
import type { Survey } from '@flotilla/delivery';
import type { Cluster } from '@flotilla/kinds/cluster';
import { conditionsWith, type ConditionUpdate } from '@flotilla/kube';

const valueOf = <T>(part: PromiseSettledResult<T>) => (part.status === 'fulfilled' ? part.value : undefined);

function apiCondition({ apis }: Survey): ConditionUpdate {
  const type = 'CompleteAPIEnablements';
  if (apis.status === 'rejected') return { type, status: 'False', reason: 'Empty', message: messageOf(apis.reason) };
  const silent = apis.value.filter(({ resources }) => !resources).map(({ groupVersion }) => groupVersion);
  return silent.length > 0
    ? { type, status: 'False', reason: 'Partial', message: `no answer for ${silent.join(', ')}` }
    : { type, status: 'True', reason: 'Complete', message: 'every API was discovered' };
}

function capacityCondition({ capacity }: Survey): ConditionUpdate {
  const type = 'CapacityKnown';
  return capacity.status === 'rejected'
    ? { type, status: 'False', reason: 'CollectionFailed', message: messageOf(capacity.reason) }
    : { type, status: 'True', reason: 'Collected', message: 'nodes and pods are being followed' };
}

/** A part that failed leaves the last good value in place, and a condition that says why. */
export function withSurvey(cluster: Cluster, survey: Survey, now: number): Cluster {
  const { status } = cluster;
  const lastKnown = (groupVersion: string) => status?.apiEnablements?.find((one) => one.groupVersion === groupVersion);
  const apis = valueOf(survey.apis)?.flatMap((one) => (one.resources ? one : (lastKnown(one.groupVersion) ?? [])));
  return {
    ...cluster,
    status: {
      ...status,
      ...valueOf(survey.capacity)?.summary,
      kubernetesVersion: valueOf(survey.version) ?? status?.kubernetesVersion,
      apiEnablements: apis ?? status?.apiEnablements,
      conditions: conditionsWith(cluster, now, apiCondition(survey), capacityCondition(survey)),
    },
  };
}
