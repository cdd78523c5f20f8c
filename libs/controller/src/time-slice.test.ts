import { setImmediate as nextTurn } from 'node:timers/promises';
import { manualEnvironment } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { TimeSlice } from './time-slice.ts';

test('long turns slow the backlog to a trickle, short ones speed it up, and urgent keys go on as before', async () => {
  const { clock } = manualEnvironment();
  const [slice, wake] = [new TimeSlice(clock), () => undefined];
  const admitted = (lane) => Array.from({ length: 100 }).filter(() => slice.admits(lane, wake)).length;
  async function afterTurnsOf(milliseconds) {
    for (let turns = 0; turns < 70; turns++) {
      admitted('backlog');
      clock.advance(milliseconds);
      await nextTurn();
    }
    return admitted('backlog');
  }
  expect(await afterTurnsOf(1)).toBe(64);
  expect([await afterTurnsOf(20), admitted('urgent')]).toEqual([2, 16]);
});

test('controllers that wait are let in by order of arrival, however many there are', async () => {
  const [slice, woken] = [new TimeSlice(manualEnvironment().clock), []];
  const names = Array.from({ length: 100 }, (_, index) => index);
  const waiting = names.filter((name) => !slice.admits('urgent', () => woken.push(name)));
  await nextTurn();
  expect(woken).toEqual(waiting.slice(0, 16));
  await expect.poll(() => woken).toEqual(waiting);
});
