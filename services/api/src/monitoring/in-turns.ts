import { type Clock, pause } from '@flotilla/base';

const LONGEST_TURN_MS = 50;

/** Lets other work run now and then. It goes by time, so that a quick map does not wait behind a busy process. */
export async function mapInTurns<Item, Result>(
  clock: Clock,
  items: readonly Item[],
  resultOf: (item: Item) => Result,
  signal: AbortSignal,
): Promise<Result[]> {
  const results: Result[] = [];
  let turnBeganAt = clock.now();
  for (const item of items) {
    results.push(resultOf(item));
    if (clock.now() - turnBeganAt < LONGEST_TURN_MS) continue;
    await pause(clock, 0, signal);
    turnBeganAt = clock.now();
  }
  return results;
}
