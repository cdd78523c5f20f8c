import { expect, test } from 'vitest';
import { DEFAULT_EXCLUSIONS, parseSkippedApis, parseSkippedNamespaces, whyNotPropagated } from './exclusions.ts';

const custom = {
  apis: parseSkippedApis('batch;apps/v1/DaemonSet,StatefulSet; v1/Secret;example.com/v2'),
  namespaces: parseSkippedNamespaces('kube-public,tmp-\\d+'),
};

test.each([
  ['v1', 'ConfigMap', 'kube-system/dns', true, false],
  ['v1', 'ConfigMap', 'kube-system/extension-apiserver-authentication', true, true],
  ['v1', 'ConfigMap', 'karmada-es-a/x', true, true],
  ['v1', 'Namespace', '/tmp-1', false, true],
  ['v1', 'ConfigMap', 'my-tmp-1/x', false, false],
  ['v1', 'Secret', 'shop/x', false, true],
  ['batch/v1', 'Job', 'shop/x', false, true],
  ['apps/v1', 'StatefulSet', 'shop/x', false, true],
  ['apps/v1', 'Deployment', 'shop/x', false, false],
  ['example.com/v2', 'App', '/x', false, true],
])('%s %s %s is kept back by default: %s, and by the flags: %s', (apiVersion, kind, key, ...expected) => {
  const [namespace, name] = key.split('/');
  const object = { apiVersion, kind, metadata: { namespace: namespace || undefined, name } };
  expect([DEFAULT_EXCLUSIONS, custom].map((one) => whyNotPropagated(object, one) !== undefined)).toEqual(expected);
});

test('a kind with no version is refused', () => {
  expect(() => parseSkippedApis('apps/Deployment')).toThrow('"apps/Deployment" must be');
});
