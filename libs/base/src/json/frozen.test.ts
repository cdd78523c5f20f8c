import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deepFreeze, frozenCopy } from './frozen.ts';

test('a copy has the JSON of its value, whatever it is like', () => {
  const key = fc.constantFrom('a', 'b', '__proto__', 'constructor');
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 'a', true),
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(key, tie('json'), { maxKeys: 2 }),
    ),
  }));
  const parsed = json.map((value) => JSON.parse(JSON.stringify(value)));
  const property = fc.property(parsed, parsed, parsed, (value, like, alsoLike) => {
    expect(JSON.stringify(frozenCopy(value, deepFreeze(like), deepFreeze(alsoLike)))).toBe(JSON.stringify(value));
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('equal parts are taken from either of the others', () => {
  const [like, alsoLike] = deepFreeze([{ spec: { ports: [80], replicas: 1 } }, { labels: { app: 'web' } }]);
  const copy = frozenCopy({ spec: { ports: [80], replicas: 2 }, labels: { app: 'web' } }, like, alsoLike);
  expect(copy.spec.ports).toBe(like.spec.ports);
  expect(copy.labels).toBe(alsoLike.labels);
  expect(Object.isFrozen(copy.spec)).toBe(true);
});

test('an equal part in another order is not taken', () => {
  expect(Object.keys(frozenCopy({ cpu: 1, memory: 2 }, deepFreeze({ memory: 2, cpu: 1 })))).toEqual(['cpu', 'memory']);
});
