import { expect, test } from 'vitest';
import { heapWithin } from './planner.ts';

const MIB = 2 ** 20;

test.each([
  [0, 768],
  [2 ** 64, 768],
  [2048 * MIB, 768],
  [1024 * MIB, 568],
])("under a limit of %d bytes, a server of 200 MiB gives a preview's heap %i MiB", (limit, heap) => {
  expect(heapWithin(limit, 200 * MIB)).toBe(heap);
});

test('no preview is begun that could have the container killed', () => {
  expect(() => heapWithin(512 * MIB, 200 * MIB)).toThrow("a plan needs 384 MiB free under the server's memory limit");
});
