import { contentOf, HPA_TARGET, RETAIN_REPLICAS } from '@flotilla/kinds/template';
import { LAST_APPLIED } from '@flotilla/kube';
import { expect, test } from 'vitest';
import { marked } from './plan.ts';

const [USERS, MARKERS] = [{ [RETAIN_REPLICAS]: 'true' }, { [RETAIN_REPLICAS]: 'true', [HPA_TARGET]: 'true' }];
const OPTED_OUT = { [RETAIN_REPLICAS]: 'false' };
const templateWith = (metadata) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata: { name: 'db', ...metadata },
});
const applied = (labels) => ({ annotations: { [LAST_APPLIED]: JSON.stringify({ metadata: { labels } }) } });
const owning = (...keys) => ({
  managedFields: [
    { fieldsV1: { 'f:metadata': { 'f:labels': Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) } } },
  ],
});

test.each([
  ['no label', {}, MARKERS, undefined],
  ['its own labels', { labels: MARKERS }, MARKERS, undefined],
  ["a user's label", { labels: USERS }, USERS, USERS],
  ["a user's false", { labels: OPTED_OUT }, OPTED_OUT, OPTED_OUT],
  ['its label changed to false', { labels: { ...MARKERS, ...OPTED_OUT } }, OPTED_OUT, OPTED_OUT],
  ['its label removed', { labels: { [HPA_TARGET]: 'true' } }, MARKERS, undefined],
  ['its label applied by kubectl too', { labels: MARKERS, ...applied(USERS) }, USERS, USERS],
  ['its label applied on the server too', { labels: MARKERS, ...owning(RETAIN_REPLICAS) }, USERS, USERS],
  [
    'an exported template',
    { labels: MARKERS, ...applied(MARKERS), ...owning(...Object.keys(MARKERS)) },
    MARKERS,
    undefined,
  ],
  ['a last-applied that is no JSON', { annotations: { [LAST_APPLIED]: '{' } }, MARKERS, undefined],
])('%s', (_, metadata, ifTargeted, otherwise) => {
  const template = templateWith(metadata);
  expect([true, false].map((isTargeted) => marked(template, isTargeted).metadata.labels)).toEqual([
    ifTargeted,
    otherwise,
  ]);
  expect(marked(marked(template, true), true)).toEqual(marked(template, true));
});

test("only a user's label is delivered", () => {
  const delivered = (labels) => contentOf(templateWith({ labels })).metadata.labels;
  expect([MARKERS, USERS, { ...MARKERS, ...OPTED_OUT }].map(delivered)).toEqual([undefined, USERS, OPTED_OUT]);
});
