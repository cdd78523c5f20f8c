import { jsonPatch } from '@flotilla/base/json';
import { parseLabelSelector } from '@flotilla/kube';
import { expect, test } from 'vitest';
import { candidatesIn, proposalFor } from './proposal.ts';

const EMPTY = {
  clusters: [],
  hasNamespace: true,
  unserved: new Set(),
  templates: new Map(),
  policies: [],
  overrides: [],
};
const object = (kind, name, fields = {}, metadata = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name, ...metadata },
  ...fields,
});
const deployment = (replicas, container = {}) =>
  object(
    'Deployment',
    'web',
    { spec: { replicas, template: { spec: { containers: [{ name: 'main', image: 'web:1', ...container }] } } } },
    {},
    'apps/v1',
  );

function propose(members, selector?) {
  const inventories = Object.entries(members).map(([cluster, objects]) => ({ cluster, objects, notes: [] }));
  return proposalFor('shop', candidatesIn(inventories, selector && parseLabelSelector(selector)), EMPTY);
}
const adoptedOf = (...objects) => propose({ east: objects }).adoptions.map(({ template }) => template);

test('what controllers and the member make is left out, and their lookalikes are not', () => {
  const set = object(
    'StatefulSet',
    'db',
    { spec: { volumeClaimTemplates: [{ metadata: { name: 'data' } }] } },
    {},
    'apps/v1',
  );
  const slice = (name, manager) =>
    object(
      'EndpointSlice',
      name,
      {},
      { labels: { 'endpointslice.kubernetes.io/managed-by': manager } },
      'discovery.k8s.io/v1',
    );
  const adopted = adoptedOf(
    set,
    ...['data-db-0', 'data-db-backup'].map((name) => object('PersistentVolumeClaim', name)),
    object('Service', 'selecting', { spec: { selector: { app: 'a' } } }),
    ...['selecting', 'external'].map((name) => object('Endpoints', name)),
    slice('made', 'endpointslice-controller.k8s.io'),
    slice('written', 'staff'),
    ...['Service', 'Endpoints', 'EndpointSlice'].map((kind) =>
      object(kind, 'kubernetes', {}, { namespace: 'default' }),
    ),
    object('ConfigMap', 'kube-root-ca.crt'),
    object('ConfigMap', 'owned', {}, { ownerReferences: [{ name: 'db' }] }),
    object('ConfigMap', 'managed', {}, { labels: { 'karmada.io/managed': 'true' } }),
    object('ConfigMap', 'going', {}, { deletionTimestamp: '2026-01-01T00:00:00Z' }),
    object('ServiceAccount', 'default'),
    object('Secret', 'token', { type: 'kubernetes.io/service-account-token' }),
    object('Secret', 'release', { type: 'helm.sh/release.v1' }),
    object('Secret', 'tls', {}, { annotations: { 'cert-manager.io/certificate-name': 'a' } }),
    object('Job', 'once', {}, {}, 'batch/v1'),
    object('Pod', 'bare'),
  );
  expect(adopted.map(({ metadata }) => metadata.name)).toEqual([
    'written',
    'external',
    'data-db-backup',
    'selecting',
    'db',
  ]);
});

test('a claim is known as made by a StatefulSet that the selector does not match', () => {
  const set = object(
    'StatefulSet',
    'db',
    { spec: { volumeClaimTemplates: [{ metadata: { name: 'data' } }] } },
    {},
    'apps/v1',
  );
  const claim = object('PersistentVolumeClaim', 'data-db-0', {}, { labels: { app: 'db' } });
  expect(propose({ east: [set, claim] }, 'app=db')).toMatchObject({
    adoptions: [],
    leftOut: [{ reason: 'made by a StatefulSet' }],
  });
});

test("the member's own fields are not in the template, and a chosen node port is", () => {
  const managedFields = [
    {
      manager: 'kubectl',
      fieldsV1: {
        'f:metadata': { 'f:annotations': { 'f:team': {} } },
        'f:spec': { 'f:ports': { 'k:{"port":80}': { '.': {}, 'f:nodePort': {} }, 'k:{"port":81}': { '.': {} } } },
      },
    },
    { manager: 'cloud', fieldsV1: { 'f:metadata': { 'f:annotations': { 'f:cloud/status': {} } } } },
  ];
  const ports = [80, 81].map((port) => ({ port, nodePort: 30000 + port }));
  const service = object(
    'Service',
    'web',
    { spec: { clusterIP: '10.0.0.1', clusterIPs: ['10.0.0.1'], ports }, status: {} },
    { uid: 'u', finalizers: ['f'], managedFields, annotations: { team: 'a', 'cloud/status': 'b' } },
  );
  const claim = object(
    'PersistentVolumeClaim',
    'files',
    { spec: { volumeName: 'pv-1', storageClassName: 'fast' } },
    { annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
  );
  expect(adoptedOf(service, claim)).toEqual([
    object('PersistentVolumeClaim', 'files', { spec: { storageClassName: 'fast' } }),
    object('Service', 'web', { spec: { ports: [ports[0], { port: 81 }] } }, { annotations: { team: 'a' } }),
  ]);
});

test('the commonest form is the template, and its override gives back the odd one', () => {
  const odd = deployment(2, { image: 'web:2', env: [{ name: 'A' }], resources: { limits: { 'example.com/a~b': 1 } } });
  const usual = deployment(2, { args: ['a'], resources: { limits: {} } });
  const [{ template, override, policy }] = propose({ east: [odd], north: [usual], west: [usual] }).adoptions;
  const [{ targetCluster, overriders }] = override.spec.overrideRules;
  const patch = overriders.plaintext.map(({ operator, ...rest }) => ({ op: operator, ...rest }));
  expect([template, targetCluster.clusterNames, jsonPatch(template, patch)]).toEqual([usual, ['east'], odd]);
  expect(policy.spec).toMatchObject({
    dependentOverrides: [override.metadata.name],
    preserveResourcesOnDeletion: true,
  });
});

test('a member with no replicas is left out of a division, and a Secret that differs is left out whole', () => {
  const secret = (key) => object('Secret', 's', { data: { key } });
  const { adoptions, leftOut, objects } = propose({
    east: [deployment(3), secret('b25l')],
    north: [deployment(0)],
    west: [deployment(1), secret('dHdv')],
  });
  expect(adoptions).toMatchObject([{ clusters: ['east', 'west'], template: { spec: { replicas: 4 } } }]);
  expect(leftOut.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('north'),
    expect.stringContaining('values differ'),
  ]);
  expect(JSON.stringify(objects)).not.toMatch(/b25l|dHdv/);
});

test('any name gives a policy a legal name of its own', () => {
  const roles = ['a:b', 'a-b', 'x'.repeat(253)].map((name) =>
    object('Role', name, {}, {}, 'rbac.authorization.k8s.io/v1'),
  );
  const names = propose({ east: roles }).adoptions.map(({ policy }) => policy.metadata.name);
  expect(new Set(names.filter((name) => /^[a-z0-9-]{1,253}$/.test(name))).size).toBe(3);
});
