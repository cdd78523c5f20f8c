import type { Filter } from './filter.ts';

export const notTerminating: Filter = ({ isLeaving }) => (isLeaving ? 'cluster(s) is being deleted' : undefined);

export const notEvictedFrom: Filter = ({ name }, { spec }) =>
  spec.gracefulEvictionTasks?.some(({ fromCluster }) => fromCluster === name)
    ? 'cluster(s) is in the process of eviction'
    : undefined;
