// Long work, cut up so that requests are answered and leases renewed meanwhile.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock } from '@flotilla/base';

const SLICE_MS = 10;

/** One queue for the process. If each waited for itself, a turn of the event loop would have a slice of every one. */
let lastInQueue: Promise<void> = Promise.resolve();

/** Work that takes less than one slice is done at once. */
export async function forEachInSlices<T>(
  clock: Clock,
  signal: AbortSignal,
  items: Iterable<T>,
  action: (item: T) => void,
  sliceMs = SLICE_MS,
): Promise<void> {
  let startedAt = clock.monotonic();
  for (const item of items) {
    if (clock.monotonic() - startedAt >= sliceMs) {
      await (lastInQueue = lastInQueue.then(() => nextTurn()));
      signal.throwIfAborted();
      startedAt = clock.monotonic();
    }
    action(item);
  }
}
