import { manualEnvironment } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { TimeSlice } from './time-slice.ts';

test('after a long turn, urgent work goes on and the rest only trickles, until a turn is short again', async () => {
  const { clock } = manualEnvironment();
  const slice = new TimeSlice(clock);
  const admitted = (isUrgent) => Array.from({ length: 10 }, () => slice.wait(isUrgent)).filter((wait) => !wait).length;
  expect(admitted(false)).toBe(10);
  clock.advance(100);
  expect(admitted(true)).toBe(0);
  await slice.wait(true);
  expect([admitted(false), admitted(true)]).toEqual([2, 10]);
  await slice.wait(false);
  expect(admitted(false)).toBe(10);
});
