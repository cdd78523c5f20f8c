import { expect, test } from 'vitest';
import { pageOf } from './paging.ts';

test.each([1, 7, 100, 101, 1000])('pages of %i have every item once, in order', (limit) => {
  const sorted = Array.from({ length: 101 }, (_, index) => `name-${index}`).sort();
  const shuffled = sorted.map((_, index) => sorted[(index * 37) % sorted.length] ?? '');
  const seen: string[] = [];
  let token: string | undefined;
  do {
    const page = pageOf(shuffled, String, String, { limit, continue: token });
    expect(page.items).toHaveLength(Math.min(limit, sorted.length - seen.length));
    seen.push(...page.items);
    token = page.continue;
  } while (token);
  expect(seen).toEqual(sorted);
});
