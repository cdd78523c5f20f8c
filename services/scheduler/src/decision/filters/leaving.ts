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

export const notAvoided: Filter = ({ avoided, held }) => {
  if (avoided.length === 0) return undefined;
  return ({ name }) =>
    avoided.includes(name) && !held.has(name)
      ? { code: 'FailedThere', phrase: 'failed this workload, and is not trusted again yet' }
      : undefined;
};
