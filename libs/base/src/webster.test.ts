import fc from 'fast-check';
import { expect, test } from 'vitest';
import { webster } from './webster.ts';

/** The definition, one seat at a time. */
function seatBySeat(seats, parties, tiesDescend) {
  const state = parties.map((party) => ({ ...party, seats: 0 }));
  if (tiesDescend) state.reverse();
  for (let given = 0; given < seats; given++) {
    state.toSorted((a, b) => b.weight * (2 * a.seats + 1) - a.weight * (2 * b.seats + 1) || a.seats - b.seats)[0]
      .seats++;
  }
  return new Map(state.filter(({ seats }) => seats > 0).map(({ name, seats }) => [name, seats]));
}

test('gives what handing out every seat in turn gives', () => {
  const weights = fc.array(fc.nat(12), { minLength: 1, maxLength: 9 }).filter((all) => all.some(Boolean));
  fc.assert(
    fc.property(fc.nat(80), weights, fc.boolean(), (seats, all, tiesDescend) => {
      const parties = all.map((weight, index) => ({ name: `c${index}`, weight }));
      expect(webster(seats, parties, tiesDescend)).toEqual(seatBySeat(seats, parties, tiesDescend));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('tells apart quotients that are the same as doubles', () => {
  // b's second seat is worth a third of a unit more than a's first.
  const parties = [
    { name: 'a', weight: 3e15 },
    { name: 'b', weight: 9e15 + 1 },
  ];
  expect(webster(2, parties, false)).toEqual(new Map([['b', 2]]));
});

test('shares out two billion seats', () => {
  const parties = [
    { name: 'a', weight: 2 },
    { name: 'b', weight: 1 },
  ];
  expect([...webster(2_000_000_000, parties, false).values()]).toEqual([1_333_333_333, 666_666_667]);
});
