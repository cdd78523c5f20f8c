import { expect, test } from 'vitest';
import { surplusOf } from './plan.ts';

const pages = ['quiet', 'busy', 'busy', 'busy', 'busy', 'quiet'].map((scope, index) => ({
  metadata: { name: `${scope}-${index}`, resourceVersion: String(index + 1) },
  scope,
  bytes: 10,
}));
const namesOf = (...limits) => surplusOf(pages.toReversed(), ...limits).map(({ metadata }) => metadata.name);

test('the busiest scope loses its oldest pages, however old the others are', () => {
  expect(namesOf(60, 10)).toEqual([]);
  expect(namesOf(40, 10)).toEqual(['busy-1', 'busy-2']);
  expect(namesOf(20, 10).sort()).toEqual(['busy-1', 'busy-2', 'busy-3', 'quiet-0']);
  expect(namesOf(20, 1)).toEqual(['busy-1']);
});
