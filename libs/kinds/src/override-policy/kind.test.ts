import { manualEnvironment } from '@flotilla/base/testing';
import { admit, afterCreate } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { OverridePolicy } from './kind.ts';

const created = (spec) =>
  afterCreate(
    OverridePolicy,
    admit(OverridePolicy, { metadata: { namespace: 'shop', name: 'a' }, spec }).object,
    manualEnvironment(),
  );
const plain = (path) => ({ plaintext: [{ operator: 'replace', path, value: 'x' }] });
const field = (edits) => ({ fieldOverrider: [{ fieldPath: '/data/a', ...edits }] });
const edit = { operator: 'add', subPath: '/a', value: 1 };
const selector = { apiVersion: 'v1', kind: 'Secret' };

test("selectors get the policy's namespace, and a value may be any JSON", () => {
  const plaintext = [{ a: [{}, null] }, [], false, 2n ** 60n].map((value) => ({ operator: 'add', path: '/x', value }));
  expect(created({ resourceSelectors: [selector], overriders: { plaintext } }).spec).toEqual({
    resourceSelectors: [{ ...selector, namespace: 'shop' }],
    overriders: { plaintext },
  });
});

test.each([
  ...['/metadata/name', '/metadata/namespace', '/metadata', '', '/kind', '/apiVersion'].map((path) => [
    plain(path),
    "may not change an object's name",
  ]),
  [plain('spec/replicas'), 'is not a JSON pointer'],
  [plain('/a~b'), 'is not a JSON pointer'],
  [{ imageOverrider: [{ component: 'Tag', operator: 'add', predicate: { path: '/kind' } }] }, 'may not change'],
  [{ labelsOverrider: [{ operator: 'add', value: { a: 'b c' } }] }, 'labelsOverrider[0].value[a]'],
  [{ annotationsOverrider: [{ operator: 'add', value: { 'a b': '' } }] }, 'annotationsOverrider[0].value'],
  [field({}), 'exactly one of json and yaml'],
  [field({ json: [edit], yaml: [edit] }), 'exactly one of json and yaml'],
  [field({ json: [{ ...edit, value: undefined }] }), 'is required with operator add'],
  [field({ yaml: [{ ...edit, operator: 'remove' }] }), 'is not allowed with operator remove'],
])('%j is refused, in a rule and at the top', (overriders, message) => {
  expect(() => created({ overrideRules: [{ overriders }] })).toThrow(message);
  expect(() => created({ overriders })).toThrow(message);
});

test.each([
  [{ overrideRules: [{ overriders: {} }], targetCluster: {} }, "overrideRules and targetCluster can't co-exist"],
  [{ overrideRules: [{ overriders: {} }], overriders: plain('/a') }, "overrideRules and overriders can't co-exist"],
  [{ resourceSelectors: [{ ...selector, namespace: 'bank' }] }, 'must be the same as the namespace of the policy'],
  [{ targetCluster: { fieldSelector: { matchExpressions: [{ key: 'x', operator: 'In' }] } } }, 'unsupported key "x"'],
])('the spec %j is refused', (spec, message) => {
  expect(() => created(spec)).toThrow(message);
});
