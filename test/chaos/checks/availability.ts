// A request fails only for a fault that can explain it, and work resumes soon after the faults have healed.
import { isFirm } from './linearizability.ts';

export const RECOVERY_LIMITS_MS = { writes: 30_000, deliveries: 75_000, status: 75_000 };

/** Those over REST, which are the ones that name a replica. */
export const failedRequests = ({ writes, operations }) =>
  [...writes, ...operations].filter((request) => request.via && !isFirm(request));

export function needlessFailures(history) {
  const isExcused = ({ via, sentAt, endedAt }) =>
    history.waves.some(
      ({ faults, wellAt }) =>
        sentAt <= wellAt && faults.some(({ startedAt, excuses }) => startedAt <= endedAt && excuses.includes(via)),
    );
  return failedRequests(history)
    .filter((request) => !isExcused(request))
    .map((request) => ({ problem: 'a request failed with no fault to explain it', request }));
}

export const slowRecoveries = ({ waves }) =>
  waves.flatMap(({ faults, recovery }) =>
    Object.entries(RECOVERY_LIMITS_MS)
      .filter(([work, limit]) => recovery[work] > limit)
      .map(([work]) => ({ problem: `${work} took ${recovery[work]} ms to resume`, faults })),
  );
