import { kindsDefinedBy } from '@flotilla/kube/built-in';
import { collectionOf } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { BUNDLED_DEFINITIONS, SERVED_KINDS, STORED_KINDS } from './all.ts';

const having = (test) =>
  STORED_KINDS.filter(test)
    .map(({ kind }) => kind)
    .sort();

// These traits guard secrets and rights, so a change to one has to be made twice.
test('the kinds that can hold secrets are encrypted', () => {
  expect(having(({ encrypted }) => encrypted === 'always')).toEqual([
    'Cluster',
    'ClusterOverridePolicy',
    'ClusterTemplateHistory',
    'OverridePolicy',
    'Secret',
    'TemplateHistory',
  ]);
  expect(having(({ encrypted }) => encrypted === 'if it holds a Secret')).toEqual(['TemplateSnapshot', 'Work']);
});

test('the role `view` can read nothing that is always encrypted', () => {
  expect(having(({ encrypted, access }) => encrypted && access?.read === 'view')).toEqual([]);
});

test("none of Karmada's or Flotilla's kinds can be propagated", () => {
  expect(having(({ isTemplate, builtInSchemaName }) => isTemplate && !builtInSchemaName)).toEqual([]);
});

/** The paths of the fields, at any depth, of which `kubectl explain` would say nothing. */
function undescribedIn({ properties = {}, items, additionalProperties }, path) {
  const inside = [items, additionalProperties].filter((one) => typeof one === 'object');
  return [
    ...inside.flatMap((one) => undescribedIn(one, path)),
    ...Object.entries(properties).flatMap(([name, field]) => [
      ...(field.description ? [] : [`${path}.${name}`]),
      ...undescribedIn(field, `${path}.${name}`),
    ]),
  ];
}

const BUNDLED_KINDS = BUNDLED_DEFINITIONS.flatMap(kindsDefinedBy).map(({ kind }) => kind);

test.each([...SERVED_KINDS.filter(({ builtInSchemaName }) => !builtInSchemaName), ...BUNDLED_KINDS])(
  '$kind and each of its fields have a description',
  ({ kind, schema }) => expect(undescribedIn({ properties: { [kind]: schema } }, '')).toEqual([]),
);

test('no two kinds share a collection', () => {
  expect(new Set(STORED_KINDS.map(collectionOf)).size).toBe(STORED_KINDS.length);
});
