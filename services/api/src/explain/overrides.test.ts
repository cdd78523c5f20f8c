import { withAppliedOverrides } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import { isMadeWith } from './overrides.ts';

const east = { metadata: { name: 'east' }, spec: {} };
const template = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'shop', name: 'a' } };
const labelling = (tier) => ({ labelsOverrider: [{ operator: 'add', value: { tier } }] });
const policy = (namespace, tier, selector = {}, targetCluster = {}) => ({
  metadata: { namespace, name: 'p' },
  spec: {
    resourceSelectors: [{ apiVersion: 'v1', kind: 'ConfigMap', namespace, ...selector }],
    overrideRules: [{ targetCluster, overriders: labelling(tier) }],
  },
});
const recorded = (tier) => [{ policyName: 'p', overriders: labelling(tier) }];
const inFront = { labelSelector: { matchLabels: { tier: 'front' } } };

test.each([
  ['the same rule', true, [policy('shop', 'front')], [], recorded('front')],
  ['a new policy', false, [policy('shop', 'front')], [], []],
  ['an edited one', false, [policy('shop', 'back')], [], recorded('front')],
  ['a deleted one', false, [], [], recorded('front')],
  ['one that has let go', false, [policy('shop', 'front', { name: 'b' })], [], recorded('front')],
  ['one for another cluster', true, [policy('shop', 'front', {}, { clusterNames: ['west'] })], [], []],
  ['one in another namespace', true, [policy('bank', 'front')], [], []],
  [
    "one that selects by a cluster-wide one's label",
    true,
    [policy(undefined, 'front'), policy('shop', 'front', inFront)],
    recorded('front'),
    recorded('front'),
  ],
])('with %s, that the Work is current is %s', (_, expected, policies, clusterWide, namespaced) => {
  const manifest = { ...template, metadata: { ...template.metadata, labels: { tier: 'front' } } };
  const work = withAppliedOverrides(
    { metadata: { name: 'a' }, spec: { workload: { manifests: [manifest] } } },
    { clusterWide, namespaced },
  );
  expect(isMadeWith(policies, { template, apiVersions: ['v1'] }, work, east)).toBe(expected);
});
