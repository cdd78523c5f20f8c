import { bindingKeyOf, newWorkName } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import { OverrideFailed } from '../overrides/apply.ts';
import { fullyApplied } from '../status/binding-status.ts';
import { prune } from './prune.ts';
import { renderForBinding } from './render.ts';

const template = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {
    namespace: 'default',
    name: 'nginx',
    uid: 't-uid',
    generation: 3,
    creationTimestamp: 'then',
    labels: { app: 'web' },
  },
  spec: { replicas: 2 },
};
const binding = {
  metadata: {
    namespace: 'default',
    name: 'nginx-deployment',
    uid: 'b-uid',
    generation: 4,
    labels: { 'resourcebinding.karmada.io/permanent-id': 'b-id' },
  },
  spec: {
    resource: { kind: 'Deployment', namespace: 'default', name: 'nginx' },
    replicas: 2,
    clusters: [{ name: 'a' }],
    conflictResolution: 'Overwrite',
  },
};
const override = (manifest) => ({ manifest, clusterWide: [], namespaced: [] });
const target = { cluster: 'a', override, name: { namespace: 'karmada-es-a', name: 'nginx-687f7fb96f' }, id: 'w-id' };
const render = (revised = template) =>
  renderForBinding({ ReviseReplica: async () => revised }, binding, { template }, target);

test("a Work has Karmada's name where that is legal and free", () => {
  expect(newWorkName(template, () => false)).toBe('nginx-687f7fb96f');
  expect(newWorkName(template, () => true)).toMatch(/^nginx-[0-9a-f]{16}$/);
});

test('a Work and its manifest carry the marks of the binding and the template', async () => {
  const work = await render();
  const ids = { 'resourcebinding.karmada.io/permanent-id': 'b-id', 'work.karmada.io/permanent-id': 'w-id' };
  expect(work.metadata.labels).toEqual({ ...ids, 'resourcebinding.karmada.io/uid': 'b-uid' });
  expect(bindingKeyOf(work)).toBe('default/nginx-deployment');

  const [{ metadata }] = work.spec.workload.manifests;
  expect(metadata).toEqual({
    namespace: 'default',
    name: 'nginx',
    labels: { ...ids, app: 'web', 'karmada.io/managed': 'true' },
    annotations: {
      'resourcebinding.karmada.io/namespace': 'default',
      'resourcebinding.karmada.io/name': 'nginx-deployment',
      'work.karmada.io/conflict-resolution': 'overwrite',
      'work.karmada.io/namespace': 'karmada-es-a',
      'work.karmada.io/name': 'nginx-687f7fb96f',
      'resourcetemplate.karmada.io/uid': 't-uid',
      'resourcetemplate.karmada.io/generation': '3',
      'resourcetemplate.karmada.io/managed-labels': Object.keys(metadata.labels).sort().join(),
      'resourcetemplate.karmada.io/managed-annotations': Object.keys(metadata.annotations).sort().join(),
    },
  });
});

test('a manifest cannot be turned into another object', async () => {
  await expect(render({ ...template, metadata: { namespace: 'kube-system', name: 'nginx' } })).rejects.toThrow(
    'may not be changed',
  );
});

test.each([
  [
    'v1',
    'Service',
    { spec: { clusterIP: 'ip', clusterIPs: ['ip'], type: 'NodePort' } },
    { spec: { type: 'NodePort' } },
  ],
  ['v1', 'Service', { spec: { clusterIP: 'None' } }, { spec: { clusterIP: 'None' } }],
  ['v1', 'ServiceAccount', { secrets: [{ name: 'a-token-x' }, { name: 'own' }] }, { secrets: [{ name: 'own' }] }],
  [
    'v1',
    'Secret',
    { type: 'kubernetes.io/service-account-token', data: {} },
    { type: 'kubernetes.io/service-account-token' },
  ],
  [
    'batch/v1',
    'Job',
    { spec: { ttlSecondsAfterFinished: 1, selector: { matchLabels: { 'controller-uid': 'u' } } } },
    { spec: { selector: { matchLabels: {} } } },
  ],
])("another cluster's part of a %s %s is pruned (%#)", (apiVersion, kind, fields, expected) => {
  const object = { apiVersion, kind, metadata: { name: 'a' } };
  expect(prune({ ...object, ...fields, status: {} })).toEqual({ ...object, ...expected });
});

test('FullyApplied is not taken from an earlier generation of the Work or of the binding', async () => {
  const work = await render();
  const applied = (observedGeneration) => ({
    ...work,
    metadata: { ...work.metadata, generation: 2 },
    status: { conditions: [{ type: 'Applied', status: 'True', observedGeneration }] },
  });
  const statusOf = (current, ...works) => fullyApplied(current, { works, hasTemplate: true, contested: [] }).status;
  const edited = { ...binding, metadata: { ...binding.metadata, generation: 5 } };
  expect([
    statusOf(binding, applied(2)),
    statusOf(binding, applied(1)),
    statusOf(edited, applied(2)),
    statusOf(binding),
  ]).toEqual(['True', 'False', 'False', 'False']);
});

test.each([
  ['the template', () => true, true],
  ["only the interpreter's revision of it", ({ spec }) => spec.replicas === undefined, false],
])('an override that fails on %s: is that final?', async (_, fails, final) => {
  const policy = { kind: 'OverridePolicy', metadata: { namespace: 'default', name: 'scale' } };
  const failing = (manifest) => {
    if (fails(manifest)) throw new OverrideFailed(policy, new Error('no such path'));
    return override(manifest);
  };
  const divided = { ...binding, spec: { ...binding.spec, clusters: [{ name: 'a', replicas: 1 }] } };
  const interpreter = { ReviseReplica: async () => ({ ...template, spec: {} }) };
  await expect(
    renderForBinding(interpreter, divided, { template }, { ...target, override: failing }),
  ).rejects.toMatchObject({ message: 'OverridePolicy default/scale: no such path', details: { final } });
});

test("a manifest has its policy's drift settings, unless it has its own, and bad ones are refused", async () => {
  const settings = (drift, ignored) => ({ 'flotilla.dev/drift': drift, 'flotilla.dev/drift-ignore': ignored });
  const ofPolicy = { ...binding, metadata: { ...binding.metadata, annotations: settings('report', 'spec.paused') } };
  async function sent(annotations) {
    const source = { template: { ...template, metadata: { ...template.metadata, annotations } } };
    const work = await renderForBinding({ ReviseReplica: async (object) => object }, ofPolicy, source, target);
    return work.spec.workload.manifests[0].metadata.annotations;
  }
  expect(await sent()).toMatchObject(settings('report', 'spec.paused'));
  expect(await sent(settings('repair', 'spec.a[*].b,\n spec.c'))).toMatchObject(
    settings('repair', 'spec.paused,spec.a[*].b,spec.c'),
  );
  await expect(sent(settings('Report', ''))).rejects.toThrow(
    'metadata.annotations[flotilla.dev/drift]: must be repair or report',
  );
  await expect(sent(settings('report', '/spec/paused'))).rejects.toThrow(`"/spec/paused" is not a field's path`);
});
