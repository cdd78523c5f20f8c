import { systemEnvironment } from '@flotilla/base';
import { expect, test } from 'vitest';
import { mapInTurns } from './in-turns.ts';

test.each([
  [1, []],
  [20, [60, 120]],
])('seven items of %i ms each pause at %j', async (costMs, expected) => {
  let now = 0;
  const pauses = [];
  const clock = {
    now: () => now,
    after(milliseconds, task) {
      pauses.push(now);
      return systemEnvironment.clock.after(milliseconds, task);
    },
  };
  function doubled(item) {
    now += costMs;
    return 2 * item;
  }
  const results = await mapInTurns(clock, [1, 2, 3, 4, 5, 6, 7], doubled, new AbortController().signal);
  expect(results).toEqual([2, 4, 6, 8, 10, 12, 14]);
  expect(pauses).toEqual(expected);
});
