import { expect, test } from 'vitest';
import { randomFrom } from '../random.ts';
import { planWaves } from './plan.ts';

const KINDS = 28;
const planOf = (seed, count) => planWaves(randomFrom(seed, 'plan'), count, 3);
const namesIn = (waves) => waves.flatMap(({ faults }) => faults.map(({ name }) => name));

test('a seed decides the plan', () => {
  expect(namesIn(planOf(1, 100))).toHaveLength(100);
  expect(namesIn(planOf(1, 100))).toEqual(namesIn(planOf(1, 100)));
  expect(namesIn(planOf(1, 100))).not.toEqual(namesIn(planOf(2, 100)));
});

test('every kind comes before any repeats', () => {
  const names = namesIn(planOf(1, 2 * KINDS));
  expect([new Set(names.slice(0, KINDS)).size, new Set(names.slice(KINDS)).size]).toEqual([KINDS, KINDS]);
});

test('faults that overlap have different targets, and a timed one is alone', () => {
  for (const { faults, isTimed } of planOf(1, 500)) {
    const targets = faults.flatMap((fault) => [...new Set(fault.targets)]);
    expect(targets).toEqual([...new Set(targets)]);
    expect(faults.length).toBeLessThanOrEqual(isTimed ? 1 : 3);
  }
});
