import { jsonPatch, parseJson, stringifyJson } from '@flotilla/base/json';
import { builtIn } from '@flotilla/kube/built-in';
import { describe, expect, test } from 'vitest';
import { mergePatch } from './merge-patch.ts';
import { strategicPatch } from './strategic-patch.ts';

test('a merge patch sets, removes, and replaces lists', () => {
  expect(mergePatch({ a: { b: 1, c: 2 }, list: [1, 2] }, { a: { b: null, d: { e: null } }, list: [3] })).toEqual({
    a: { c: 2, d: {} },
    list: [3],
  });
});

test('every kind of patch treats __proto__ as a key', () => {
  const text = '{"data":{"__proto__":"a"}}';
  const results = [
    mergePatch({}, parseJson(text)),
    strategicPatch({}, parseJson(text), builtIn.ConfigMap.schema),
    jsonPatch({ data: {} }, [{ op: 'add', path: '/data/__proto__', value: 'a' }]),
  ];
  expect(results.map(stringifyJson)).toEqual([text, text, text]);
});

describe('a JSON patch', () => {
  const original = { list: ['a', 'b'], map: { 'x/y~': 1 } };

  test.each([
    [{ op: 'add', path: '/list/1', value: 'n' }, { list: ['a', 'n', 'b'] }],
    [{ op: 'add', path: '/list/-', value: null }, { list: ['a', 'b', null] }],
    [{ op: 'replace', path: '/list/0', value: 'n' }, { list: ['n', 'b'] }],
    [{ op: 'remove', path: '/map/x~1y~0' }, { map: {} }],
    [{ op: 'move', from: '/list/0', path: '/list/1' }, { list: ['b', 'a'] }],
    [{ op: 'copy', from: '/list', path: '/map' }, { map: ['a', 'b'] }],
    [{ op: 'test', path: '/list', value: ['a', 'b'] }, {}],
  ])('%j', (operation, changed) => {
    expect(jsonPatch(original, [operation])).toEqual({ ...original, ...changed });
  });

  test.each([
    [{ op: 'remove', path: '/map/constructor' }, 'there is no field "constructor"'],
    [{ op: 'add', path: '/list/3', value: 1 }, 'there is no item "3"'],
    [{ op: 'add', path: '/absent/a', value: 1 }, 'there is no field "absent"'],
    [{ op: 'add', path: 'list', value: 1 }, '"path" must be a JSON pointer'],
    [{ op: 'add', path: '/a' }, '"value" is required'],
    [{ op: 'test', path: '/list/0', value: 'b' }, 'the test does not hold'],
    [{ op: 'merge', path: '/a' }, '"op" must be'],
  ])('%j is refused', (operation, cause) => {
    expect(() => jsonPatch(original, [operation])).toThrow(`patch operation 0 (${operation.path}): ${cause}`);
  });

  test('cannot double the object without end', () => {
    const doubling = Array.from({ length: 64 }, (_, index) => ({ op: 'copy', from: '', path: `/${index}` }));
    expect(() => jsonPatch(original, doubling)).toThrow('copies more than');
  });
});

describe('a strategic merge patch', () => {
  const named = (...names) => names.map((name) => ({ name }));
  const patchPod = (spec, patch) => strategicPatch({ spec }, { spec: patch }, builtIn.Pod.schema).spec;

  test.each([
    ['puts a new item first', { containers: named('c') }, 'cab'],
    ['keeps the place of an item that it edits', { containers: [{ name: 'b', image: 'new' }] }, 'ab'],
    ['deletes an item', { containers: [{ name: 'a', $patch: 'delete' }] }, 'b'],
    ['replaces the list', { containers: [{ name: 'c' }, { $patch: 'replace' }] }, 'c'],
    ['sets the order', { '$setElementOrder/containers': named('b', 'c', 'a'), containers: named('c') }, 'bca'],
    [
      "keeps another's item in its place",
      { '$setElementOrder/containers': named('b', 'c'), containers: named('c') },
      'abc',
    ],
  ])('%s', (_, patch, order) => {
    expect(
      patchPod({ containers: named('a', 'b') }, patch)
        .containers.map(({ name }) => name)
        .join(''),
    ).toBe(order);
  });

  test('merges within an item, and replaces a list that has no merge key', () => {
    const original = { containers: [{ name: 'a', image: 'a', args: ['1'], env: named('X', 'Y') }] };
    expect(
      patchPod(original, { containers: [{ name: 'a', args: ['2'], env: [{ name: 'X', $patch: 'delete' }] }] }),
    ).toEqual({
      containers: [{ name: 'a', image: 'a', args: ['2'], env: named('Y') }],
    });
  });

  test('$retainKeys drops the other choices of a union', () => {
    const patch = { volumes: [{ name: 'v', $retainKeys: ['name', 'secret'], secret: {} }] };
    expect(patchPod({ volumes: [{ name: 'v', emptyDir: {} }] }, patch)).toEqual({
      volumes: [{ name: 'v', secret: {} }],
    });
  });

  test('merges and prunes a list of scalars', () => {
    const patch = { metadata: { finalizers: ['c', 'b'], '$deleteFromPrimitiveList/finalizers': ['a'] } };
    expect(strategicPatch({ metadata: { finalizers: ['a', 'b'] } }, patch, builtIn.Pod.schema).metadata).toEqual({
      finalizers: ['c', 'b'],
    });
  });

  test('names a missing merge key', () => {
    expect(() => patchPod({}, { containers: [{ image: 'a' }] })).toThrow(
      '"containers" in the patch needs its merge key, "name"',
    );
  });
});
