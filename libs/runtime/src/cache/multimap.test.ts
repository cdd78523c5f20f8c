import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Multimap } from './multimap.ts';

test('it holds what a Set would, at any size', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('add', 'add', 'delete'), fc.nat(15).map(String)), { size: 'large' });
  const property = fc.property(steps, (all) => {
    const [multimap, expected] = [new Multimap(), new Set()];
    for (const [action, key] of [...all, ...all.map(([, key]) => ['delete', key])]) {
      multimap[action]('value', key);
      expected[action](key);
      expect([...multimap.get('value')].sort()).toEqual([...expected].sort());
      expect(multimap.has('value')).toBe(expected.size > 0);
      expect(multimap.count('value')).toBe(expected.size);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
