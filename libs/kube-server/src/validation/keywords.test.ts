import { expect, test } from 'vitest';
import { withBudget } from './cel/budget.ts';
import { checkValues } from './keywords.ts';

const faults = (schema, value, before) => [...checkValues(value, before, schema, 'x')].map(({ message }) => message);
const ruled = (rule, more) => ({ 'x-kubernetes-validations': [{ rule }], ...more });

test.each([
  [{ minLength: 2, maxLength: 2 }, '🚢é', 'a'],
  [{ pattern: '^\\pL+$' }, 'é', '1'],
  [{ pattern: '^(a+)+$' }, 'a', `${'a'.repeat(5000)}!`],
  [{ format: 'ipv4' }, '10.0.0.1', '10.0.0'],
  [{ format: 'date' }, '2024-02-29', '2026-02-30'],
  [{ minimum: 0, exclusiveMinimum: true }, 1, 0],
  [{ multipleOf: 0.1 }, 0.3, 0.35],
  [{ maxItems: 1 }, [1], [1, 2]],
  [{ minProperties: 1 }, { a: 1 }, {}],
  [{ 'x-kubernetes-list-type': 'set' }, [1, 2], [1, 1]],
  [
    { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['k'] },
    [{ k: 1 }, { k: 2 }],
    [{ k: 1 }, { k: 1, v: 2 }],
  ],
  [{ oneOf: [{ required: ['a'] }, { required: ['b'] }] }, { a: 1 }, { a: 1, b: 1 }],
  [{ anyOf: [{ type: 'integer' }, { type: 'string' }] }, 'a', true],
  [{ not: { enum: ['a'] } }, 'b', 'a'],
  [ruled('self.min + 1 <= self.max'), { min: 1, max: 2 }, { min: 2, max: 2 }],
  [ruled('has(self.a) != has(self.b)'), { a: 1 }, {}],
  [ruled('self.all(n, n > 0.5)', { items: { type: 'number' } }), [1], [0]],
  [ruled("self.matches('^(a+)+$')"), 'a', `${'a'.repeat(5000)}!`],
  [ruled('self.distinct().sort().reverse().slice(0, 2) == [3, 2]'), [2, 3, 3, 1], [1, 2]],
  [ruled('self.sortBy(x, -x)[0] in lists.range(3)'), [1, 2], [1, 3]],
  [ruled('self.flatten().first().orValue(0) == 1'), [[], [1]], [[]]],
])('%j takes %j, and not the other', (schema, good, bad) => {
  expect([faults(schema, good), faults(schema, bad).length]).toEqual([[], 1]);
});

test('a rule about change holds only on an update', () => {
  const immutable = ruled('self == oldSelf');
  expect([faults(immutable, 'a'), faults(immutable, 'b', 'a')]).toEqual([[], ['failed rule: self == oldSelf']]);
});

test('a value that has not changed, and a rule that cannot be run here, are let through', () => {
  expect(faults({ maxLength: 1 }, 'old', 'old')).toEqual([]);
  expect(faults(ruled('notInAnyLibrary(self)'), 'x')).toEqual([]);
  expect(faults({ pattern: '(' }, 'x')).toEqual([]);
});

test('a rule that costs too much is given up, and the next object is judged afresh', () => {
  const cubic = ruled('self.exists(a, self.exists(b, self.exists(c, a + b + c < 0)))');
  const numbers = (length) => Array.from({ length }, (_, index) => index);
  expect(withBudget(() => faults(cubic, numbers(5000)))).toEqual([]);
  expect(withBudget(() => faults(cubic, numbers(5)))).toHaveLength(1);
});
