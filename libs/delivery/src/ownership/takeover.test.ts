import { expect, test } from 'vitest';
import { takenOver } from './takeover.ts';

const entry = (manager, fieldsV1) => ({ manager, operation: 'Update', apiVersion: 'v1', fieldsV1 });
const manifest = { metadata: {}, data: { a: '1' } };
const marks = { 'f:metadata': { 'f:labels': {} } };
const deployed = { 'f:data': { 'f:a': {}, 'f:b': {} } };
const injected = entry('injector', { 'f:data': { 'f:c': {} } });
const copyWith = (...managedFields) => ({ metadata: { managedFields } });

test("an earlier deployer's fields become ours once, also on a copy that the first release adopted", () => {
  const adopted = copyWith(entry('argocd', deployed), entry('flotilla', marks), injected);
  expect(takenOver(copyWith(entry('argocd', deployed), injected), manifest, false)).toEqual(
    copyWith(entry('flotilla', deployed), injected),
  );
  expect(takenOver(adopted, manifest, true)).toEqual(copyWith(entry('flotilla', { ...deployed, ...marks }), injected));
  expect(takenOver(adopted, manifest, false)).toBeUndefined();
  expect(takenOver(copyWith(entry('flotilla', deployed), injected), manifest, true)).toBeUndefined();
});
