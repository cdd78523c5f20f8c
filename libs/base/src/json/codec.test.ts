import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOf, fnv1a } from '../hash.ts';
import { parseJson, parseUntrustedJson, stringifyJson } from './codec.ts';
import { deepFreeze, frozenCopy } from './frozen.ts';
import { jsonEqual, valueAt, withValueAt } from './values.ts';

test.each([
  ['9007199254740993', 9007199254740993n],
  ['{"a": [-9223372036854775808]}', { a: [-9223372036854775808n] }],
  ['[9007199254740991]', [9007199254740991]],
  ['[1234567890123456.5,1e21]', [1234567890123456.5, 1e21]],
  ['{"quoted":"\\":9007199254740993"}', { quoted: '":9007199254740993' }],
])('%s keeps its value', (text, value) => {
  expect(parseJson(text)).toEqual(value);
  expect(parseJson(stringifyJson(value))).toEqual(value);
});

test('any value survives a round trip beside a long integer', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.bigInt(2n ** 53n, 2n ** 63n - 1n), (value, long) => {
      const text = stringifyJson([value, long]);
      expect(text).toBe(`[${JSON.stringify(value)},${long}]`);
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

test('a frozen copy is what a round trip would give, and shares what was frozen', () => {
  const key = fc.constantFrom('a', 'b', '10', '9', '__proto__');
  const values = [fc.constantFrom(undefined, null, NaN, -0, Infinity, 2n ** 60n, true), fc.string(), fc.integer()];
  fc.assert(
    fc.property(fc.anything({ key, values, maxDepth: 3 }), (value) => {
      const shared = deepFreeze({ kept: [1] });
      const copy = frozenCopy({ value, shared });
      expect(copy).toStrictEqual(parseJson(stringifyJson({ value, shared })));
      expect(stringifyJson(copy)).toBe(stringifyJson({ value, shared }));
      expect([copy.shared === shared, Object.isFrozen(copy.value)]).toEqual([true, true]);
    }),
    { seed: 1 },
  );
});

test('digests are stored, so they are those of the JSON with whole-number keys first and the others sorted', () => {
  const digest = createHash('sha256').update('{"9":[{"B":1,"a":null}],"10":2,"__proto__":{"x":3},"b":4}').digest('hex');
  const value = { ...parseJson('{"b":4,"__proto__":{"x":3},"10":2,"9":[{"a":null,"B":1}]}'), c: undefined };
  expect(digestOf(value)).toBe(digest.slice(0, 32));
});

test('__proto__ and constructor are data', () => {
  const text = '{"__proto__":{"polluted":9007199254740993}}';
  expect(stringifyJson(parseJson(text))).toBe(text);
  expect(stringifyJson(withValueAt({}, ['__proto__', 'polluted'], 9007199254740993n))).toBe(text);
  expect([valueAt({}, 'constructor'), {}.polluted]).toEqual([undefined, undefined]);
  expect(jsonEqual(parseJson('{"__proto__":{}}'), {})).toBe(false);
});

test.each([
  ['{"a":', 'malformed JSON'],
  ['{"a":hunter2}', /^malformed JSON: an unexpected character$/],
  ['{9007199254740993:1}', 'malformed JSON'],
  ['[1e999]', 'too large'],
  [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, 'nested'],
])('untrusted text is refused with its cause (%#)', (text, cause) => {
  expect(() => parseUntrustedJson(text)).toThrow(cause);
});

test('equality ignores key order and undefined, and tells {} from []', () => {
  expect(jsonEqual({ a: 1, b: [2], c: undefined }, { b: [2], d: undefined, a: 1 })).toBe(true);
  expect([jsonEqual({}, []), jsonEqual({ a: null }, {}), jsonEqual({}, { a: 1 })]).toEqual([false, false, false]);
});

test('hashes are stable, because they are stored', () => {
  expect(fnv1a('default-nginx-deployment')).toBe(2439396529);
  expect(digestOf({ b: 2, a: 1 })).toBe('43258cff783fe7036d8a43033f830adf');
});
