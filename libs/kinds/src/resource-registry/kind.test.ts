import { describeFields, systemEnvironment } from '@flotilla/base';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { limitsOf, ResourceRegistry } from './kind.ts';
import { registrationOf } from './registration.ts';

const PODS = { apiVersion: 'v1', kind: 'Pod' };
const registry = (spec = {}) => ({ metadata: { name: 'all' }, spec: { resourceSelectors: [PODS], ...spec } });
const podsIn = (...namespaces) =>
  registry({ resourceSelectors: namespaces.map((namespace) => ({ ...PODS, namespace })) });
const cluster = (status = {}) => ({ metadata: { name: 'a' }, spec: { syncMode: 'Pull' }, status });

test.each([
  [{ resourceSelectors: [] }, 'spec.resourceSelectors: must have from 1'],
  [{ resourceSelectors: [{ ...PODS, apiVersion: 'a/b/c' }] }, '[0].apiVersion: must be a version'],
  [{ resourceSelectors: [{ ...PODS, kind: '' }] }, '[0].kind: must be the name of a kind'],
  [{ resourceSelectors: [{ ...PODS, namespace: '../x' }] }, '[0].namespace'],
  [{ targetCluster: { fieldSelector: { matchExpressions: [{ key: 'x', operator: 'In' }] } } }, 'unsupported key'],
  [{ backendStore: { openSearch: { addresses: ['ftp://x'] } } }, 'addresses[0]: must be an http or https URL'],
  [{ limits: { objects: 0 } }, 'spec.limits.objects'],
  [{ limits: { bytes: '-1Mi' } }, 'spec.limits.bytes'],
])('%j is refused', (spec, fault) => {
  const { object } = admit(ResourceRegistry, registry(spec));
  expect(describeFields([...ResourceRegistry.validate(object, undefined, systemEnvironment)])).toContain(fault);
});

test('each limit has its own default', () => {
  expect(limitsOf(registry({ limits: { objects: 5 } }))).toEqual({ objects: 5, bytes: 512 << 20 });
  expect(limitsOf(registry({ limits: { bytes: '1Ki' } }))).toEqual({ objects: 250_000, bytes: 1024 });
});

test('namespaces are united over the registries that target the cluster', () => {
  const elsewhere = registry({ targetCluster: { exclude: ['a'] } });
  const registries = [podsIn('z', 'b'), podsIn('b'), elsewhere];
  expect(registrationOf(registries, builtIn.Pod, cluster())).toEqual({ namespaces: ['b', 'z'] });
  expect(registrationOf([...registries, registry()], builtIn.Pod, cluster())).toEqual({});
  expect(registrationOf([elsewhere], builtIn.Pod, cluster())).toBeUndefined();
  expect(registrationOf(registries, builtIn.Service, cluster())).toBeUndefined();
});

test("an agent's namespaces narrow it, and leave out kinds of cluster scope", () => {
  const limited = cluster({ agent: { namespaces: ['b', 'c'] } });
  const nodes = [registry({ resourceSelectors: [{ apiVersion: 'v1', kind: 'Node', namespace: 'b' }] })];
  expect(registrationOf([registry()], builtIn.Pod, limited)).toEqual({ namespaces: ['b', 'c'] });
  expect(registrationOf([podsIn('a', 'b')], builtIn.Pod, limited)).toEqual({ namespaces: ['b'] });
  expect(registrationOf([podsIn('a')], builtIn.Pod, limited)).toBeUndefined();
  expect(registrationOf(nodes, builtIn.Node, limited)).toBeUndefined();
  expect(registrationOf(nodes, builtIn.Node, cluster())).toEqual({});
});

test('only a complete list of APIs shows that a cluster lacks a kind', () => {
  const listed = (status) => cluster({ apiEnablements: [], conditions: [{ type: 'CompleteAPIEnablements', status }] });
  expect(registrationOf([registry()], builtIn.Pod, listed('True'))).toBeUndefined();
  expect(registrationOf([registry()], builtIn.Pod, listed('False'))).toEqual({});
});
