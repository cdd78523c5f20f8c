import { expect, test } from 'vitest';
import { nextProbeAt } from './probe-time.ts';

const START = Date.UTC(2026, 0, 1);

test('clusters that were probed together are spread over the next period', () => {
  const waits = Array.from({ length: 1000 }, (_, index) => nextProbeAt(`member${index}`, START, 10_000) - START);
  const inEachSecond = Array.from({ length: 10 }, (_, at) => waits.filter((ms) => Math.ceil(ms / 1000) === at + 1));
  expect(inEachSecond.flat()).toHaveLength(1000);
  expect(Math.max(...inEachSecond.map(({ length }) => length))).toBeLessThan(150);
});

test.each([0, 700, 9999])('a probe that ends %i ms late does not move the next', (lateMs) => {
  const dueAt = nextProbeAt('east', START, 10_000);
  expect(nextProbeAt('east', dueAt + lateMs, 10_000)).toBe(dueAt + 10_000);
});
