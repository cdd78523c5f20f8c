import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compress, decompress } from './compression.ts';
import { PHRASES } from './phrases.ts';

test('the phrases are those that stores were written with, and each is stored as two characters', () => {
  const digest = createHash('sha256').update(PHRASES.join('\n')).digest('hex');
  expect(digest).toBe('90d4e959ff4de7afda163c9be45183038d11393bf3a91eb4c4e32fd87675a0e1');
  expect(PHRASES.filter((phrase) => compress(phrase).length !== 2)).toEqual([]);
});

test('any JSON comes back as it was, and is never longer', () => {
  const piece = fc.oneof(fc.json({ stringUnit: 'binary' }), fc.constantFrom(...PHRASES, JSON.stringify('\u0001a')));
  const property = fc.property(fc.array(piece), fc.constantFrom(1, 300), (pieces, copies) => {
    const text = `[${pieces.join('').repeat(copies)}`;
    expect(decompress(compress(text))).toBe(text);
    expect(compress(text).length).toBeLessThanOrEqual(text.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
