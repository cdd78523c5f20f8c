import { expect, test } from 'vitest';
import { randomFrom } from '../random.ts';
import { planWaves } from './plan.ts';

const KINDS = 70;
const planOf = (seed, faults, only) => planWaves(randomFrom(seed, 'plan'), { faults, atOnce: 3, only });
const namesIn = (waves) => waves.flatMap(({ faults }) => faults.map(({ name }) => name));

test('a seed decides the plan', () => {
  expect(namesIn(planOf(1, 100))).toHaveLength(100);
  expect(namesIn(planOf(1, 100))).toEqual(namesIn(planOf(1, 100)));
  expect(namesIn(planOf(1, 100))).not.toEqual(namesIn(planOf(2, 100)));
});

test('only the kinds that are asked for follow the upgrade', () => {
  expect(namesIn(planOf(1, 3, 'brain'))).toEqual(['rolling upgrade', 'split brain', 'split brain']);
  expect(() => planOf(1, 3, 'flood')).toThrow("no fault's name matches flood");
});

test('every kind comes before any repeats', () => {
  const names = namesIn(planOf(1, 1 + 2 * KINDS)).slice(1);
  expect([new Set(names.slice(0, KINDS)).size, new Set(names.slice(KINDS)).size]).toEqual([KINDS, KINDS]);
});

test('faults that overlap have different targets, and a timed one is alone', () => {
  for (const { faults, isTimed } of planOf(1, 500)) {
    const targets = faults.flatMap((fault) => [...new Set(fault.targets)]);
    expect(targets).toEqual([...new Set(targets)]);
    expect(faults.length).toBeLessThanOrEqual(isTimed ? 1 : 3);
  }
});
