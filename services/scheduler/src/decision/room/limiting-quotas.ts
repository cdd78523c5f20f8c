import { compareText } from '@flotilla/base/json';
import type { QuotaLimit } from '@flotilla/kinds/binding';
import { heedsRoom } from '@flotilla/kinds/placement';
import type { Candidate } from '../candidates.ts';
import type { Problem } from '../problem.ts';

const MAX_NAMED = 5;

/** The quotas that a workload which lacks room is told of. They go by name, so that its message seldom changes. */
export function limitingQuotas(candidates: readonly Candidate[], { strategy, form }: Problem): QuotaLimit[] {
  if (!heedsRoom(strategy) && form !== 'components') return [];
  return candidates
    .flatMap(({ name: cluster, quota }) => (quota ? { cluster, name: quota.name, key: quota.key } : []))
    .sort((a, b) => compareText(a.cluster, b.cluster))
    .slice(0, MAX_NAMED);
}
