import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatYaml, parseYamlDocuments } from './yaml.ts';

const read = (text) => parseYamlDocuments('f', text).map(({ value }) => value);

test('scalars are read as kubectl reads them', () => {
  expect(
    read('[0644, 0o644, 0x1F, 1_000, 1e3, yes, Off, n, ~, 2026-01-02, 12:30, 1.2.3, ., "0644", 9007199254740993]'),
  ).toEqual([
    [
      420,
      420,
      31,
      1000,
      1000,
      true,
      false,
      false,
      null,
      '2026-01-02',
      '12:30',
      '1.2.3',
      '.',
      '0644',
      9007199254740993n,
    ],
  ]);
});

test('merge keys work, and of a repeated key the last counts', () => {
  expect(read('a: &a {p: 1, q: 1}\nb: {<<: *a, q: 2}\nc: 1\nc: 2')).toEqual([
    { a: { p: 1, q: 1 }, b: { p: 1, q: 2 }, c: 2 },
  ]);
});

test('what is printed is read back the same', () => {
  const tricky = fc.constantFrom('yes', 'n', '0644', '0o7', '1e3', '1_0', '', '~', '12:30', '<<');
  const text = fc.oneof(fc.string(), tricky);
  const value = fc.dictionary(
    text.filter((key) => key !== '<<'),
    fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text)),
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(value, (one) => void expect(read(formatYaml(one))).toEqual([one])),
    { seed: 7, numRuns: 500 },
  );
});

test("a field's line is found", () => {
  const [, second] = parseYamlDocuments('f', 'a: 1\n---\nspec:\n  list:\n  - x\n  - name: b\n    port: 1\n');
  expect(['', 'spec.list[1].port', 'spec.list[1].absent'].map(second.placeOf)).toEqual(['f:3', 'f:7', 'f:6']);
});

test.each([
  [`a: &a "${'x'.repeat(100_000)}"\nb: [${Array(100).fill('*a').join()}]`, 'its aliases add more than 3 MiB'],
  ['a: &a [*a]', /aliases add|alias/],
  ['['.repeat(5000) + ']'.repeat(5000), /f:1: /],
])('a bomb is refused (%#)', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each(['|hunter2', '*hunter2'])('an error in %s gives the line, and not the text', (value) => {
  expect(() => read(`a: 1\nb: ${value}\n`)).toThrow(/^f:2: (?!.*hunter2)/);
});

test('JSON objects may follow each other with nothing between', () => {
  expect(read('{"a":"}{"}{"b":1}\n\n{"c":{}}')).toEqual([{ a: '}{' }, { b: 1 }, { c: {} }]);
});
