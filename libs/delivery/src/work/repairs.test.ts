import { ManualClock } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { Repairs } from './repairs.ts';

test('repairs of one copy slow down while it keeps drifting, and are prompt again after a calm', () => {
  const clock = new ManualClock();
  const repairs = new Repairs(clock);
  const pauseAfterRepair = () => {
    repairs.count('contested');
    const pause = (repairs.postponedUntil('contested') ?? clock.now()) - clock.now();
    expect(repairs.postponedUntil('other')).toBeUndefined();
    clock.advance(pause);
    return pause;
  };
  expect(Array.from({ length: 7 }, pauseAfterRepair)).toEqual([0, 0, 0, 0, 1000, 2000, 4000]);
  clock.advance(10_000);
  expect(pauseAfterRepair()).toBe(0);
});
