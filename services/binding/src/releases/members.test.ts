import { expect, test } from 'vitest';
import { clustersOutside } from './members.ts';

test("a dependency follows its workload's release, even if the policy's status has changed since it was read", () => {
  const web = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace: 'shop', name: 'web' } };
  const resourceSelectors = [{ apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' }];
  const policy = {
    metadata: { namespace: 'shop', name: 'shop', uid: 'one' },
    spec: { together: true, resourceSelectors, stages: [] },
  };
  const parent = {
    metadata: { namespace: 'shop', name: 'web-deployment' },
    spec: { resource: web, clusters: [{ name: 'a' }] },
  };
  const dependency = { metadata: {}, spec: { requiredBy: [parent.metadata] } };
  const cachesWith = (cached) => ({
    bindings: new Map([['shop/web-deployment', parent]]),
    histories: new Map(),
    historyOf: () => undefined,
    rolloutPolicies: { size: 1 },
    rolloutPoliciesBySelectorKey: { get: () => [cached] },
    templateOf: () => web,
    templates: { catalog: () => ({ apiVersionsOf: () => ['apps/v1'] }) },
  });
  expect(clustersOutside(policy, dependency, cachesWith({ ...policy, status: {} }))).toEqual([]);
  const other = { ...policy, metadata: { ...policy.metadata, name: 'other', uid: 'two' } };
  expect(clustersOutside(policy, dependency, cachesWith(other))).toEqual(['a']);
});
