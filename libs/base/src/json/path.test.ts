import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileJsonPath } from './path.ts';

const object = {
  'a.b': 1,
  list: [
    { type: 'Ready', n: 1 },
    { type: 'Done', n: 2, on: true },
  ],
};

test.each([
  ['.a\\.b', [1]],
  ["['a.b']", [1]],
  ['{ .list[-1].n }', [2]],
  ['$.list[*].n', [1, 2]],
  ['.list[?(@.type=="Ready")].n', [1]],
  [".list[?(@.type != 'Ready')].n", [2]],
  ['.list[?(@.on)].type', ['Done']],
  ['.absent.deeper', []],
  ['.constructor', []],
  ['list', undefined],
  ['.list[', undefined],
])('%s finds %j', (path, expected) => {
  expect(compileJsonPath(path)?.(object)).toEqual(expected);
});

test('any key can be reached by escaping it', () => {
  const key = fc.string({ minLength: 1 }).filter((text) => text !== '*');
  const reaches = fc.property(fc.array(key, { minLength: 1, maxLength: 4 }), (keys) => {
    const path = keys.map((one) => `.${one.replace(/\W/g, '\\$&')}`).join('');
    expect(compileJsonPath(path)(keys.reduceRight((inner, one) => ({ [one]: inner }), 'found'))).toEqual(['found']);
  });
  fc.assert(reaches, { seed: 7 });
});
