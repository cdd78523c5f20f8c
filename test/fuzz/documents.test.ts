import {
  compileJsonPath,
  compileJsonTemplate,
  formatYaml,
  jsonEqual,
  parseJson,
  parseUntrustedJson,
  parseYamlDocuments,
  stringifyJson,
} from '@flotilla/base/json';
import fc from 'fast-check';
import { expect } from 'vitest';
import { expectJson, fuzz, holds } from './fuzz.ts';
import { json, textLike } from './inputs.ts';

const rounded = (value) => JSON.stringify(value, (_, one) => (typeof one === 'bigint' ? Number(one) : one));

fuzz('JSON: agrees with JSON.parse, but for long integers', {
  ...textLike(fc.tuple(json, fc.constantFrom(1, 2n ** 60n), json).map(stringifyJson)),
  parse: parseUntrustedJson,
  check(value, text) {
    expectJson(value);
    expect(rounded(value)).toBe(JSON.stringify(JSON.parse(text)));
  },
});

holds('JSON: is read as it was written', json, (value) => {
  expect(jsonEqual(parseJson(stringifyJson(value)), value)).toBe(true);
});

const YAML = [
  'a: &x {b: [1, 0644, yes, 1e3]}\nc: *x\nd:\n  <<: *x\n  e: |\n    text\n---\n- !!binary aGk=\n- ? k\n  : v\n',
  '{"a": "}{"}\n{"b": [1, {"c": "\\""}]}',
  'a: !!set {x, y}\nb: !!omap [{k: 1}]\nc: !!float 1\nd: !!timestamp 2001-01-01\n',
];

fuzz('YAML: gives JSON', {
  ...textLike(
    fc.oneof(fc.constantFrom(...YAML), json.map(formatYaml)),
    '*x',
    '&x ',
    '<<: ',
    '- ',
    '? ',
    '---\n',
    '.inf',
  ),
  parse: (text) => parseYamlDocuments('file', text),
  check(documents) {
    for (const { value, placeOf } of documents) {
      expectJson(value);
      expect(placeOf('a.b[0]')).toMatch(/^file:\d+$/);
    }
  },
});

const PATHS = ['.a.b', "{ $['a'][0] }", '.a[*].b', '.*[-1]', '.a[?(@.b=="c")].a', '[?(@ != 1)]', '.*[?(@.a)]'];
const ROOT = { a: [{ a: 1, b: 'c' }, { b: { toString: 1 } }, null, [2n ** 60n]], b: { toString: 1 } };

fuzz('JSONPath: finds only what is there', {
  ...textLike(PATHS, '[?(@', '==', ')]'),
  parse: compileJsonPath,
  check: (read) =>
    expect(stringifyJson(ROOT)).toSatisfy((all) => read(ROOT).every((one) => all.includes(stringifyJson(one)))),
});

fuzz('JSONPath: a template gives text or nothing', {
  ...textLike(['id-{.b}-{.a[*].a}', ...PATHS]),
  parse: compileJsonTemplate,
  check: (fill) => expect(fill(ROOT) ?? '').toBeTypeOf('string'),
});
