import { deepFreeze, isObject, jsonEqual, jsonPatch } from '@flotilla/base/json';
import { builtIn } from '@flotilla/kube/built-in';
import fc from 'fast-check';
import { expect } from 'vitest';
import { fromFieldsV1, toFieldsV1 } from '../../libs/kube-server/src/ownership/field-set.ts';
import { mergePatch } from '../../libs/kube-server/src/patch/merge-patch.ts';
import { strategicPatch } from '../../libs/kube-server/src/patch/strategic-patch.ts';
import { expectJson, fuzz, holds, outcomeOf, REFUSED } from './fuzz.ts';
import { json, jsonLike, key, object, pathsIn } from './inputs.ts';

const expectSame = (actual, expected) => expect(actual).toSatisfy((one) => jsonEqual(one, expected));
const pointerTo = (path) => path.map((step) => `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** RFC 6902, with a copy at every step. It throws whatever it meets. */
const model = {
  read: (root, path) => path.reduce((parent, step) => model.entriesOf(parent).find(([name]) => name === step)[1], root),
  entriesOf: (parent) => (typeof parent === 'object' ? Object.entries(parent) : null).slice(),
  edit(parent, [step, ...rest], op, value) {
    if (step === undefined) return op === 'remove' ? null : value;
    if (rest.length > 0) {
      return model.edit(parent, [step], 'replace', model.edit(model.read(parent, [step]), rest, op, value));
    }
    const [entries, isList] = [model.entriesOf(parent), Array.isArray(parent)];
    const found = entries.findIndex(([name]) => name === step);
    const mayAppend = isList ? op === 'add' && ['-', `${entries.length}`].includes(step) : op !== 'remove';
    if (found < 0 && !mayAppend) throw new Error('it is not there');
    entries.splice(
      found < 0 ? entries.length : found,
      isList && op === 'add' ? 0 : 1,
      ...(op === 'remove' ? [] : [[step, value]]),
    );
    return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  },
  apply(root, { op, path, from, value }) {
    if (op === 'copy' || op === 'move') {
      return model.edit(op === 'move' ? model.edit(root, from, 'remove') : root, path, 'add', model.read(root, from));
    }
    if (op !== 'test') return model.edit(root, path, op, value);
    if (!jsonEqual(model.read(root, path), value)) throw new Error('it differs');
    return root;
  },
};

const choice = fc.record({
  op: fc.constantFrom('add', 'add', 'remove', 'replace', 'move', 'copy', 'copy', 'test'),
  at: fc.noBias(fc.nat()),
  from: fc.noBias(fc.nat()),
  further: fc.array(key, { maxLength: 1 }),
  value: json,
});

holds(
  'JSON patch: agrees with a model, and changes no input',
  fc.tuple(object, fc.array(choice, { maxLength: 12 })),
  ([original, choices]) => {
    let [expected, patch] = [deepFreeze(original), []];
    for (const { op, at, from, further, value } of choices) {
      const paths = pathsIn(expected);
      const step = { op, path: [...paths[at % paths.length], ...further], from: paths[from % paths.length], value };
      const longer = deepFreeze([...patch, { ...step, path: pointerTo(step.path), from: pointerTo(step.from) }]);
      const actual = outcomeOf(() => jsonPatch(original, longer));
      try {
        [expected, patch] = [model.apply(expected, step), longer];
      } catch {
        expect(actual).toBe(REFUSED);
      }
    }
    expectSame(jsonPatch(original, patch), expected);
  },
);

const container = (name) => ({
  name,
  image: 'app:1',
  env: [{ name: 'A', value: '1' }],
  ports: [{ containerPort: 80 }],
});
const POD = deepFreeze({
  metadata: { name: 'web', finalizers: ['a', 'b'], labels: { app: 'web' } },
  spec: { containers: [container('main'), container('side')], volumes: [{ name: 'data', emptyDir: {} }] },
});

fuzz('JSON patch: gives JSON', {
  inputs: jsonLike([
    [
      { op: 'test', path: '/metadata/name', value: 'web' },
      { op: 'copy', from: '/spec/containers/-1', path: '/spec/containers/-' },
      { op: 'move', from: '/metadata/labels', path: '/__proto__' },
      { op: 'add', path: '/__proto__/polluted', value: true },
      { op: 'remove', path: '/spec/volumes/0' },
    ],
  ]),
  parse: (patch) => jsonPatch(POD, patch),
  check: expectJson,
});

holds('merge patch: sets and removes what it names, and nothing else', fc.tuple(json, json), ([original, patch]) => {
  function check(before, asked, after) {
    if (!isObject(asked)) return expect(after).toBe(asked);
    const [was, wanted, is] = [before, asked, after].map((one) => new Map(isObject(one) ? Object.entries(one) : []));
    expect(new Set(is.keys())).toEqual(
      new Set([...was.keys(), ...wanted.keys()].filter((name) => wanted.get(name) !== null)),
    );
    for (const [name, value] of is) {
      if (wanted.has(name)) check(was.get(name), wanted.get(name), value);
      else expect(value).toBe(was.get(name));
    }
  }
  const result = mergePatch(deepFreeze(original), deepFreeze(patch));
  expectJson(result);
  check(original, patch, result);
});

fuzz('strategic patch: gives JSON, and leaves alone what it does not name', {
  inputs: jsonLike([
    {
      metadata: {
        '$deleteFromPrimitiveList/finalizers': ['a'],
        finalizers: ['c'],
        labels: { $patch: 'replace', b: 'c' },
      },
      spec: {
        '$setElementOrder/containers': [{ name: 'new' }, { name: 'main' }],
        containers: [{ name: 'main', env: [{ name: 'A', $patch: 'delete' }], image: null }, container('new')],
        volumes: [{ name: 'data', $retainKeys: ['name', 'secret'], secret: {} }, { $patch: 'replace' }],
      },
    },
  ]),
  parse: (patch) => strategicPatch({ ...POD, status: POD.spec }, deepFreeze(patch), builtIn.Pod.schema),
  check(result) {
    expectJson(result);
    expect(result.status).toBe(POD.spec);
  },
});

fuzz('managedFields: are written as they were read', {
  inputs: fc.oneof(
    json,
    jsonLike([{ 'f:spec': { '.': {}, 'f:ports': { 'k:{"port":80}': { '.': {}, 'f:port': {} }, 'v:"a"': {} } } }]),
  ),
  parse: fromFieldsV1,
  check: (fields) => expect(fromFieldsV1(toFieldsV1(fields))).toEqual(fields),
});
