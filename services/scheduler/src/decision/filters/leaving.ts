import { EvictionReason } from '@flotilla/model';
import type { Filter } from './filter.ts';

export const notTerminating: Filter = ({ isLeaving }) => (isLeaving ? 'cluster(s) is being deleted' : undefined);

export const notEvictedFrom: Filter = ({ name }, { spec }) =>
  spec.gracefulEvictionTasks?.some(
    ({ fromCluster, reason }) => fromCluster === name && reason !== EvictionReason.handover,
  )
    ? 'cluster(s) is in the process of eviction'
    : undefined;

export const notAvoided: Filter = ({ name }, { avoided, held }) =>
  avoided.includes(name) && !held.has(name)
    ? 'cluster(s) failed this workload, and is not trusted again yet'
    : undefined;
