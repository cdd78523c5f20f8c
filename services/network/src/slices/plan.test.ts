import { expect, test } from 'vitest';
import { collect } from './plan.ts';

const listing = (count, bytes) => ({
  slices: Array.from({ length: count }, (_, index) => `api-${1000 + index}`)
    .map((name) => ({ service: 'shop/api', name, bytes, slice: { metadata: { name } } }))
    .reverse(),
});

test.each([
  [200, 100, 200, undefined],
  [201, 100, 200, expect.stringContaining('only 200 of its slices are taken')],
  [5, 512 << 10, 4, expect.stringContaining('only 4 of its slices are taken')],
])('of %d slices of %d bytes, the first %d by name are taken', (count, bytes, taken, fault) => {
  const collected = collect({ metadata: { name: 'a' } }, listing(count, bytes), []);
  expect([collected.slices.length, collected.slices[0].metadata.name, collected.fault]).toEqual([
    taken,
    'api-1000',
    fault,
  ]);
});
