import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOf, fnv1a } from './hash.ts';
import { jsonEqual, valueAt, withValueAt } from './json.ts';
import { parseJson, parseUntrustedJson, stringifyJson } from './json-codec.ts';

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
