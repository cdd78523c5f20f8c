import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compress, decompress } from './compression.ts';
import { DICTIONARY } from './dictionary.ts';

test('the dictionary is the one that stores were written with', () => {
  expect(createHash('sha256').update(DICTIONARY).digest('hex')).toBe(
    'fca97b0414edcc8bb41c3a2e046ceb648cd7e978066340a45f19d7cb4fc9fdd0',
  );
});

test('any JSON comes back as it was, and is never longer', () => {
  const property = fc.property(fc.json({ stringUnit: 'binary' }), fc.nat(2000), (json, copies) => {
    const text = `[${json}${`,${json}`.repeat(copies)}]`;
    expect(decompress(compress(text))).toBe(text);
    expect(compress(text).length).toBeLessThanOrEqual(text.length);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
