import { EvictionReason } from '@flotilla/kinds/binding';
import type { Filter } from './filter.ts';

export const notTerminating: Filter =
  () =>
  ({ isLeaving }) =>
    isLeaving ? { code: 'ClusterTerminating', phrase: 'is being deleted' } : undefined;

export const notEvictedFrom: Filter = ({ spec: { gracefulEvictionTasks: tasks } }) =>
  tasks &&
  (({ name }) =>
    tasks.some(({ fromCluster, reason }) => fromCluster === name && reason !== EvictionReason.handover)
      ? { code: 'EvictionUnderWay', phrase: 'is in the process of eviction' }
      : undefined);

export const notAvoided: Filter = ({ avoided, displacedFrom, held }) => {
  if (avoided.length === 0) return undefined;
  return ({ name }) => {
    if (!avoided.includes(name) || held.has(name)) return undefined;
    return displacedFrom.some(({ cluster, failed }) => cluster === name && failed)
      ? { code: 'FailedThere', phrase: 'failed this workload, and is not trusted again yet' }
      : { code: 'AwaitingFailback', phrase: 'gets this workload back only by failback' };
  };
};
