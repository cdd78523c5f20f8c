import { manualEnvironment } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { BulkWrites } from './bulk-writes.ts';

test("a user's long run of writes to a namespace is bulk until soon after it ends, and nothing else is", () => {
  const { clock } = manualEnvironment();
  const writes = new BulkWrites(clock);
  const run = Array.from({ length: 1000 }, () => writes.count('ci', 'shop'));
  expect([run.indexOf(true), run.lastIndexOf(false)]).toEqual([50, 49]);
  expect([writes.count('ci', 'blog'), writes.count('admin', 'shop')]).toEqual([false, false]);
  clock.advance(2600);
  expect(writes.count('ci', 'shop')).toBe(false);
});
