// Inputs that are made to be slow. Each would take minutes or fill the memory if it were handled plainly, so none is timed.
import { deflateRawSync, gzipSync } from 'node:zlib';
import { parseDuration } from '@flotilla/base';
import { compileJsonPath, differencesOf, jsonPatch, parseJson, parseYamlDocuments } from '@flotilla/base/json';
import { appliedOverridesOf } from '@flotilla/kinds/work';
import { labelSelectorTerms, parseFieldSelector, parseLabelSelector } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { parseBackup } from '@flotilla/store';
import { expect, test } from 'vitest';
import { afterUpdateBy } from '../../libs/kube-server/src/ownership/owners.ts';
import { strategicPatch } from '../../libs/kube-server/src/patch/strategic-patch.ts';
import { failureStatus } from '../../libs/kube-server/src/status.ts';
import { decompress } from '../../libs/store/src/redis/compression.ts';
import { readRelease } from '../../services/api/src/helm/release.ts';
import { Budget } from '../../services/binding/src/overrides/budget.ts';
import { overrideField } from '../../services/binding/src/overrides/field.ts';
import { editAt } from '../../services/binding/src/overrides/pointer.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keys = (count, value = '') => Object.fromEntries(times(count, (index) => [`k${index}`, value]));
const nested = (depth) => times(depth, String).reduce((inner) => ({ a: inner }), 1);
const yaml = (text) => parseYamlDocuments('file', text)[0].value;
const patchPod = (pod, patch) => strategicPatch(pod, patch, builtIn.Pod.schema);
const owned = (object) =>
  afterUpdateBy(
    { manager: 'm', apiVersion: 'v1', now: 0 },
    { metadata: { managedFields: [{ fieldsV1: { 'f:a': {} } }] } },
    { metadata: {}, ...object },
    {},
  );
const release = (manifest) =>
  readRelease({ data: { release: btoa(gzipSync(JSON.stringify({ manifest })).toString('base64')) } });
const overrideYaml = (file) =>
  overrideField({ file }, { fieldPath: '/file', yaml: [{ subPath: '/a', operator: 'add', value: 1 }] }, new Budget());
const doubling = (level) => times(40, (index) => `a${index + 1}: &a${index + 1} ${level(`*a${index}`)}`).join('\n');

test.each([
  [
    'a patch that doubles a value',
    () =>
      jsonPatch(
        { a: [1] },
        times(60, () => ({ op: 'copy', from: '/a', path: '/a/-' })),
      ),
    'copies more than 3 MiB',
  ],
  [
    'a patch that nests a value',
    () =>
      jsonPatch({ a: 1 }, [
        ...times(3000, () => [
          { op: 'add', path: '/b', value: {} },
          { op: 'move', from: '/a', path: '/b/a' },
          { op: 'move', from: '/b', path: '/a' },
        ]).flat(),
        { op: 'copy', from: '/a', path: '/c' },
      ]),
    'nested more than 200',
  ],
  [
    'a patch that shifts a long list',
    () =>
      jsonPatch(
        Array(1e6).fill(0),
        times(10_000, () => ({ op: 'remove', path: '/0' })),
      ),
    'shifts more than 100 million',
  ],
  [
    'a patch that repeats a large item',
    () =>
      patchPod({}, { spec: { containers: [{ name: 'a', ...keys(20_000) }, ...times(20_000, () => ({ name: 'a' }))] } }),
    'repeats items of "containers"',
  ],
  [
    'a directive that is none',
    () => patchPod({}, { spec: { containers: [{ name: 'a', $patch: 'remove' }] } }),
    '"remove" is not allowed on "containers"',
  ],
  [
    'an override that nests a value',
    () => editAt(nested(150), '/a'.repeat(150), { type: 'replace', value: nested(150) }, new Budget()),
    'nested more than 200',
  ],
  [
    'a long key above many fields',
    () => owned({ spec: { ['k'.repeat(1e6)]: keys(20_000) } }),
    'add up to more than 8 KiB',
  ],
  [
    'many managers with long paths',
    () => owned({ metadata: { managedFields: Array(100).fill({ fieldsV1: { ['k'.repeat(8000)]: keys(1000, {}) } }) } }),
    'add up to more than 64 MiB',
  ],
  ['a label selector of many terms', () => parseLabelSelector('a,'.repeat(1000) + 'a'), 'it may have 1000 terms'],
  ['a long label selector', () => parseLabelSelector(','.repeat(1e6)), 'it may have 64 KiB'],
  ['a field selector of many terms', () => parseFieldSelector('a=b,'.repeat(1001)), 'it may have 1000 terms'],
  [
    'JSON with a string that does not end',
    () => parseJson(`[${'1'.repeat(17)},"${'\\"'.repeat(500_000)}`),
    SyntaxError,
  ],
  [
    'aliases of an empty list',
    () => yaml(`a0: &a0 []\n${doubling((alias) => `[${alias}, ${alias}]`)}`),
    'used more than 10000 times',
  ],
  [
    'merges that double',
    () => yaml(`a0: &a0 {}\n${doubling((alias) => `{<<: [${alias}, ${alias}]}`)}`),
    'used more than 10000 times',
  ],
  ...['[', '{', '- ', '? '].map((opening) => [
    `YAML of endless ${opening}`,
    () => yaml(opening.repeat(100_000)),
    'file:1: it is nested more than 200',
  ]),
  ['endless nesting in a file that is overridden', () => overrideYaml('['.repeat(100_000)), 'not one YAML document'],
  ['an alias inside its anchor', () => yaml('a: &a [*a]'), 'add more than 3 MiB'],
  ['the same in a file that is overridden', () => overrideYaml('b: &b [*b]'), 'add more than 3 MiB'],
  ['a key twice in a file that is overridden', () => overrideYaml('b: 1\nb: 2'), 'DUPLICATE_KEY at character 5'],
  [
    "a chart's endless policy",
    () => release(`apiVersion: policy.karmada.io/v1alpha1\n${'a: b\n'.repeat(300_000)}`),
    'more than 1 MiB',
  ],
  [
    'another archive as a backup',
    () => parseBackup(Buffer.concat(Array(8000).fill(gzipSync(Buffer.alloc(1 << 20, '\n')))), 'file'),
    'is not a file as flotilla backup wrote it',
  ],
  [
    'a stored part that inflates without end',
    () => decompress(`z${deflateRawSync(Buffer.alloc(17 << 20)).toString('base64')}`),
    'larger than',
  ],
])('%s is refused', (_, attempt, refusal) => {
  expect(attempt).toThrow(refusal);
});

test('the longest JSON patch edits a large map', () => {
  const patch = times(10_000, (index) => ({ op: 'remove', path: `/data/k${index}` }));
  expect(Object.keys(jsonPatch({ data: keys(50_000) }, patch).data)).toHaveLength(40_000);
});

test('a strategic patch keeps and deletes many values, and merges a variable that is given twice', () => {
  const names = times(100_000, (index) => `k${index}`);
  const metadata = { '$deleteFromPrimitiveList/finalizers': names };
  expect(patchPod({ metadata: { finalizers: [...names, 'last'] } }, { metadata })).toEqual({
    metadata: { finalizers: ['last'] },
  });
  const withEnv = (...values) => ({
    spec: { containers: [{ name: 'a', env: values.map((value) => ({ name: 'A', value })) }] },
  });
  expect(patchPod({}, withEnv('1', '2'))).toEqual(withEnv('2'));
});

test('two long lists are compared, with few items in common', () => {
  const names = (prefix, count) => times(count, (index) => ({ name: `${prefix}${index}` }));
  const found = differencesOf([...names('a', 50_000), 'same', 'same'], [...names('b', 50_000), 'new', 'same', 'same']);
  expect([found.length, found.at(-1)]).toEqual([50_001, { path: '[50000]', before: undefined, after: 'new' }]);
});

test('a refusal names a hundred faults, however many there are and however long their paths', () => {
  const data = { ['k'.repeat(100_000)]: 1, ...keys(10_000, 1) };
  let status;
  try {
    admit(builtIn.ConfigMap, { metadata: { name: 'a' }, data });
  } catch (error) {
    status = failureStatus(error);
  }
  expect(status).toMatchObject({
    code: 400,
    message: expect.stringMatching(/; and 9901 more$/),
    details: { causes: { length: 100 } },
  });
  expect(JSON.stringify(status).length).toBeLessThan(30_000);
});

test('what is too long to be a path or a duration is none', () => {
  expect([compileJsonPath(`{${' '.repeat(100_000)}`), parseDuration(`${'9'.repeat(400)}s`)]).toEqual([
    undefined,
    undefined,
  ]);
});

test('a chart of empty lines has no policies', () => {
  expect(release('\n'.repeat(1e6)).policies).toEqual([]);
});

test('a filter of JSONPath compares an object that has a field toString', () => {
  expect(compileJsonPath('[?(@.a!="b")].n')([{ a: { toString: 1 }, n: 1 }])).toEqual([1]);
});

test('a comma ends a term of a label selector, unless it is in parentheses', () => {
  expect(labelSelectorTerms('a in (b,c), d,,e')).toEqual(['a in (b,c)', ' d', '', 'e']);
});

test("YAML's sets are maps, as for kubectl", () => {
  expect(yaml('a: !!set {x, y2}')).toEqual({ a: { x: null, y2: null } });
});

test.each(['{', '7', '[null, {"policyName": 1}]'])('%s is no record of overrides', (text) => {
  const annotations = { 'policy.karmada.io/applied-overrides': text };
  expect(appliedOverridesOf({ metadata: { annotations } })).toEqual({ clusterWide: [], namespaced: [] });
});
