import { matchesAffinity } from '@flotilla/model';
import type { Filter } from './filter.ts';

export const withinAffinity: Filter = ({ cluster }, { tiers }) =>
  tiers.some((affinity) => matchesAffinity(cluster, affinity))
    ? undefined
    : 'cluster(s) did not match the placement cluster affinity constraint';
