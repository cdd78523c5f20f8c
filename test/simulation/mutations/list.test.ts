// `npm run mutations` shows that each is caught. These keep the list in step with the source.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mutatedSource, pathOf } from './apply.ts';
import { CHECKS, MUTATIONS } from './list.ts';

test.each(MUTATIONS)('the mutation $name changes its file, and names a check', (mutation) => {
  expect(mutatedSource(mutation)).not.toBe(readFileSync(pathOf(mutation.file), 'utf8'));
  expect(Object.keys(CHECKS)).toContain(mutation.check);
});

test.each([
  ['is no longer there', 'no such text', /0 times/],
  ['is ambiguous', 'import ', /\d+ times/],
])('a mutation whose text %s is refused', (_, text, message) => {
  expect(() => mutatedSource({ ...MUTATIONS[0], text })).toThrow(message);
});
