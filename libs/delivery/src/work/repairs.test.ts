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

test.each([
  ['a controller', { name: 'tuner', role: 'controller' }, 1000, 3],
  ['a controller, every six minutes', { name: 'tuner', role: 'controller' }, 360_000, undefined],
  ['a writer that leaves no name', undefined, 1000, 5],
  ['a person', { name: 'kubectl-edit', role: 'person' }, 1000, undefined],
])('a field that is changed back by %s', (_, manager, intervalMs, repairsUntilContested) => {
  const clock = new ManualClock();
  const repairs = new Repairs(clock);
  const drift = [{ field: 'data.mode', manager, wanted: 'digest' }];
  const rounds = Array.from({ length: 10 }, () => {
    const contested = repairs.contestedAmong('key', drift);
    repairs.count('key', drift);
    clock.advance(intervalMs);
    return contested.length;
  });
  expect(rounds.includes(1) ? rounds.indexOf(1) : undefined).toBe(repairsUntilContested);
});
