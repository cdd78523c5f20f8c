// Asks many clusters the same thing, and answers in bounded time and memory whatever they do.
import { type Clock, hasCode, unlessAborted, withTimeout } from '@flotilla/base';

export const CLUSTER_TIMEOUT_MS = 5000;
/** Clusters that have not had their turn by then are not asked. */
export const ANSWER_TIMEOUT_MS = 15_000;
export const MAX_CLUSTERS_AT_ONCE = 64;
export const MAX_ITEMS = 100_000;

export type GapReason =
  | 'not_ready'
  | 'timeout'
  | 'not_served'
  | 'forbidden'
  | 'refused'
  | 'error'
  | 'too_large'
  | 'unknown'
  | 'not_synced'
  | 'over_limit'
  | 'search_down';

/** A cluster that is missing from an answer. */
export interface Gap {
  readonly cluster: string;
  readonly reason: GapReason;
  readonly error?: unknown;
}

export interface Answer<T> {
  readonly cluster: string;
  readonly items: readonly T[];
}

const reasonFor = (error: unknown): GapReason =>
  hasCode(error, 'NotFound') ? 'not_served' : hasCode(error, 'Forbidden', 'Unauthorized') ? 'forbidden' : 'error';

/** Each cluster is in `answers` or in `gaps`, in the order given. */
export async function fanOut<T>(
  clock: Clock,
  clusters: readonly string[],
  read: (cluster: string, signal: AbortSignal) => Promise<readonly T[]>,
  signal: AbortSignal,
): Promise<{ answers: Answer<T>[]; gaps: Gap[] }> {
  let room = MAX_ITEMS;

  async function ask(cluster: string, deadline: AbortSignal): Promise<Answer<T> | Gap> {
    try {
      // A request that is still waiting for its connection does not end with its signal.
      const items = deadline.aborted ? undefined : await unlessAborted(read(cluster, deadline), deadline);
      if (!items) return { cluster, reason: 'timeout' };
      if (items.length > room) return { cluster, reason: 'too_large' };
      room -= items.length;
      return { cluster, items };
    } catch (error) {
      return { cluster, reason: reasonFor(error), error };
    }
  }

  const outcomes: (Answer<T> | Gap)[] = [];
  const queue = clusters.entries();
  async function work(whole: AbortSignal): Promise<void> {
    for (const [index, cluster] of queue) {
      outcomes[index] = await withTimeout(clock, CLUSTER_TIMEOUT_MS, whole, (deadline) => ask(cluster, deadline));
    }
  }
  await withTimeout(clock, ANSWER_TIMEOUT_MS, signal, (whole) =>
    Promise.all(Array.from({ length: MAX_CLUSTERS_AT_ONCE }, () => work(whole))),
  );
  return { answers: outcomes.filter((one) => 'items' in one), gaps: outcomes.filter((one) => 'reason' in one) };
}
