import { deepFreeze, jsonPatch } from '@flotilla/base/json';
import { formatLabelSelector, matchesLabels, parseLabelSelector } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { addQuantities, parseQuantity } from '@flotilla/kube/resources';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromFieldsV1, toFieldsV1 } from './ownership/field-set.ts';
import { fieldsOf } from './ownership/merge.ts';
import { mergePatch } from './patch/merge-patch.ts';
import { strategicPatch } from './patch/strategic-patch.ts';

const holds = (...property) => fc.assert(fc.property(...property), { seed: 7, numRuns: 300 });

const key = fc.constantFrom('a', 'b', 'constructor', 'example.com/c');
const text = fc.constantFrom('x', 'y', 'in');
const labels = fc.dictionary(key, text, { noNullPrototype: true });
const oddKey = fc.oneof(fc.string(), fc.constantFrom('__proto__', '~/', '.', '\n'));
const { tree } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, fc.integer(), fc.string(), fc.array(fc.integer()), tie('tree')),
  tree: fc.dictionary(oddKey, tie('value'), { maxKeys: 4, noNullPrototype: true }),
}));

test('a label selector means the same once it has been written and read', () => {
  const requirement = fc.oneof(
    fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.array(text, { minLength: 1 }) }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  holds(
    fc.record({ matchLabels: labels, matchExpressions: fc.array(requirement, { maxLength: 3 }) }),
    labels,
    (selector, some) => {
      expect(matchesLabels(parseLabelSelector(formatLabelSelector(selector)), some)).toBe(
        matchesLabels(selector, some),
      );
    },
  );
});

test('any text is a label selector or a bad request', () => {
  holds(fc.string({ unit: fc.constantFrom('a', ' ', ',', '(', ')', '!', '=', 'in', '>', '/') }), (written) => {
    let outcome;
    try {
      outcome = typeof parseLabelSelector(written);
    } catch (error) {
      outcome = error.code;
    }
    expect(['object', 'BadRequest']).toContain(outcome);
  });
});

test('a canonical quantity has the same value, and is its own canonical form', () => {
  const suffix = fc.constantFrom('', 'm', 'n', 'k', 'G', 'Ki', 'Gi', 'e3', 'e-2');
  holds(fc.integer(), fc.nat(999), suffix, (whole, fraction, unit) => {
    const canonical = addQuantities(`${whole}.${fraction}${unit}`);
    expect([parseQuantity(canonical), parseQuantity(addQuantities(canonical))]).toEqual(
      Array(2).fill(parseQuantity(`${whole}.${fraction}${unit}`)),
    );
  });
});

test('a merge patch can be repeated, touches nothing else, and changes no input', () => {
  holds(tree.map(deepFreeze), tree.map(deepFreeze), (original, patch) => {
    const patched = mergePatch(original, patch);
    expect(mergePatch(patched, patch)).toEqual(patched);
    const untouched = (object) => Object.entries(object).filter(([name]) => !Object.hasOwn(patch, name));
    expect(new Map(untouched(patched))).toEqual(new Map(untouched(original)));
  });
});

test('a JSON patch that adds, tests and removes any key leaves the object as it was', () => {
  holds(tree.map(deepFreeze), oddKey, tree, (original, name, value) => {
    fc.pre(!Object.hasOwn(original, name));
    const path = `/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    expect(
      jsonPatch(
        original,
        ['add', 'test', 'remove'].map((op) => ({ op, path, value })),
      ),
    ).toEqual(original);
  });
});

test("a strategic patch keeps every container once, with the patch's in the patch's order", () => {
  const containers = fc.uniqueArray(fc.record({ name: fc.constantFrom(...'abcde'), image: text }), {
    selector: ({ name }) => name,
  });
  holds(containers, containers, (original, patch) => {
    const { spec } = strategicPatch(
      { spec: { containers: original } },
      { spec: { containers: patch } },
      builtIn.Pod.schema,
    );
    const isPatched = ({ name }) => patch.some((one) => one.name === name);
    expect(spec.containers.filter(isPatched)).toEqual(patch);
    expect(spec.containers.filter((one) => !isPatched(one))).toEqual(original.filter((one) => !isPatched(one)));
  });
});

test('a set of fields survives managedFields, whatever the keys', () => {
  holds(tree, (value) => {
    const fields = fieldsOf({ value }, {});
    expect(fromFieldsV1(JSON.parse(JSON.stringify(toFieldsV1(fields))))).toEqual(fields);
  });
});
