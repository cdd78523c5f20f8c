import { expect, test } from 'vitest';
import { inApplyOrder } from './order.ts';

const API_VERSIONS = {
  Namespace: 'v1',
  ConfigMap: 'v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  PriorityClass: 'scheduling.k8s.io/v1',
  Cluster: 'cluster.karmada.io/v1alpha1',
  ResourceInterpreterWebhookConfiguration: 'config.karmada.io/v1alpha1',
  RolloutPolicy: 'flotilla.dev/v1alpha1',
};

/** From `Kind name` or `Kind namespace/name`. */
function manifest(title, fields = {}) {
  const [kind, key] = title.split(' ');
  const [name, namespace] = key.split('/').reverse();
  const apiVersion = API_VERSIONS[kind] ?? 'policy.karmada.io/v1alpha1';
  return { title, object: { apiVersion, kind, metadata: { namespace, name }, ...fields } };
}

const target = { defaultNamespace: 'new', newNamespaces: new Set(['new']) };
const sorted = (manifests) => inApplyOrder(manifests, target).map(({ title }) => title);

test.each([
  [
    'with only namespaced policies, what they need goes first',
    [
      'Namespace new',
      'CustomResourceDefinition pools',
      'Cluster east',
      'PriorityClass high',
      'ResourceInterpreterWebhookConfiguration pools',
      'RolloutPolicy new/staged',
      'OverridePolicy new/mirror',
      'PropagationPolicy new/web',
      'ConfigMap new/settings',
    ],
  ],
  [
    'a cluster-wide policy goes before every template, and after the namespaced policies that can be sent by then',
    [
      'Cluster east',
      'OverridePolicy old/mirror',
      'PropagationPolicy old/web',
      'ClusterPropagationPolicy all',
      'Namespace new',
      'CustomResourceDefinition pools',
      'PriorityClass high',
      'RolloutPolicy new/staged',
      'OverridePolicy new/mirror',
      'PropagationPolicy in-the-default-namespace',
      'ConfigMap old/settings',
    ],
  ],
  ['so does a cluster-wide override', ['ClusterOverridePolicy labels', 'Namespace new', 'PropagationPolicy new/web']],
])('%s', (_, titles) => {
  expect(sorted(titles.toReversed().map((title) => manifest(title)))).toEqual(titles);
});

test("a custom kind is not taken for one of Flotilla's that has its name, and keeps its place in the files", () => {
  const database = manifest('Cluster old/db', { apiVersion: 'postgresql.cnpg.io/v1' });
  expect(sorted([manifest('ConfigMap old/a'), database, manifest('PropagationPolicy old/db')])).toEqual([
    'PropagationPolicy old/db',
    'ConfigMap old/a',
    'Cluster old/db',
  ]);
});

test('a policy that is given twice ends in its last form, also if only one names the namespace', () => {
  const [first, last] = ['PropagationPolicy new/web', 'PropagationPolicy web'];
  expect(sorted([manifest(first), manifest(last, { spec: { priority: 1 } })])).toEqual([first, last]);
});
