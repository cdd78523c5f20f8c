import { expect, test } from 'vitest';
import { allFixtures, ROOT } from './fixtures.ts';
import { breakingChanges } from './interfaces/breaking-changes.ts';
import { INTERFACES } from './interfaces/index.ts';

// Listing the commands starts some sixty processes, one after another.
test.for(Object.keys(INTERFACES))('%s: all that was released is still there', { timeout: 300_000 }, async (list) => {
  const current = await INTERFACES[list](ROOT);
  for (const { release, lines } of allFixtures()) {
    expect.soft(breakingChanges(lines(`interfaces/${list}.txt`), current), `since ${release}`).toEqual([]);
  }
});
