import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fewestGroups } from './fewest-groups.ts';

const descending = (numbers) => numbers.toSorted((a, b) => b - a);

/** Each group gives its roomiest cluster, and the roomiest of the rest fill up. */
function suffices(groups, { clusters, room }) {
  const rest = descending(groups.flatMap(({ totals }) => totals.slice(1)));
  const taken = [...groups.map(({ totals }) => totals[0]), ...rest.slice(0, clusters.max - groups.length)];
  return groups.length <= clusters.max && taken.length >= clusters.min && taken.reduce((a, b) => a + b, 0) >= room;
}

test('finds as few groups as trying every set does', () => {
  const group = fc.record({
    totals: fc.array(fc.nat(20), { minLength: 1, maxLength: 4 }).map(descending),
    isRequired: fc.nat(5).map((n) => n === 0),
  });
  const range = fc
    .tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom(0, 1, 3, Infinity))
    .map(([min, more]) => ({ min, max: min + more }));
  fc.assert(
    fc.property(
      fc.array(group, { minLength: 1, maxLength: 7 }),
      range,
      range,
      fc.nat(80),
      (groups, count, clusters, room) => {
        const isValid = (some) =>
          some.length >= count.min &&
          some.length <= count.max &&
          groups.every((one) => !one.isRequired || some.includes(one)) &&
          suffices(some, { clusters, room });
        const valid = groups.reduce((all, one) => all.flatMap((some) => [some, [...some, one]]), [[]]).filter(isValid);
        const found = fewestGroups(groups, count, { clusters, room });
        expect(found?.length ?? Infinity).toBe(Math.min(...valid.map((some) => some.length)));
        if (found) expect(isValid(found)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});
