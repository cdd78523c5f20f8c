import { afterAll, beforeAll, expect, test } from 'vitest';
import { simulatedMember } from '../support/members.ts';
import { loadIn, workloadIn } from '../support/load.ts';

const PODS = { apiVersion: 'v1', kind: 'Pod', metadata: { namespace: 'default' } };
const CUSTOM = '/apis/custom.metrics.k8s.io/v1beta2/namespaces/default';

let member;
beforeAll(async () => void (member = await simulatedMember(2)));
afterAll(() => member.stop());

const podNames = async () => (await member.list(PODS)).map(({ metadata }) => metadata.name);
const itemsAt = async (path) => (await member.call('GET', path)).items;
const metricsGroups = async () =>
  (await member.call('GET', '/apis')).groups.map(({ name }) => name).filter((name) => name.includes('metrics'));
const valuesAt = async (path) =>
  Object.fromEntries((await itemsAt(path)).map(({ describedObject, value }) => [describedObject.name, value]));

const web = workloadIn('default', 'web.v2', 2, ['app', 'proxy']);
const load = loadIn('default', {
  'pods.web.v2.cpu': '1',
  'pods.web.v2.memory': '1Gi',
  'pods.web.v2.requests': '30',
  'pods.idle.cpu': 'a lot',
  'object.services.front.hits': '7',
  'object.namespaces.default.errors': '500m',
  'external.queue.length': '40',
});

test('only a workload that a load names has pods', async () => {
  await member.create(web, workloadIn('default', 'idle', 2));
  expect(await metricsGroups()).toEqual([]);
  await member.create(load);
  await expect.poll(podNames).toEqual(['web.v2-0', 'web.v2-1']);
  const [pod] = await member.list(PODS);
  expect(pod).toMatchObject({
    metadata: { labels: { app: 'web.v2' }, ownerReferences: [{ kind: 'Deployment', name: 'web.v2' }] },
    spec: { nodeName: expect.stringMatching(/^node-/) },
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  });
  expect(Date.parse(pod.metadata.creationTimestamp) - Date.parse(pod.status.startTime)).toBeGreaterThan(3_500_000);
  expect(await metricsGroups()).toEqual(['metrics.k8s.io', 'custom.metrics.k8s.io', 'external.metrics.k8s.io']);
});

test('pods and containers share the load, and nodes add it up', async () => {
  const pods = await itemsAt('/apis/metrics.k8s.io/v1beta1/namespaces/default/pods?labelSelector=app%3Dweb.v2');
  const containers = ['app', 'proxy'].map((name) => ({ name, usage: { cpu: '250m', memory: '256Mi' } }));
  expect(pods).toMatchObject([{ containers }, { containers }]);
  expect(await itemsAt('/apis/metrics.k8s.io/v1beta1/pods?labelSelector=app%3Didle')).toEqual([]);
  const usage = { cpu: '500m', memory: '512Mi' };
  expect(await itemsAt('/apis/metrics.k8s.io/v1beta1/nodes')).toMatchObject([{ usage }, { usage }]);
});

test('it serves custom and external metrics, and only those that a key gives', async () => {
  expect(await valuesAt(`${CUSTOM}/pods/*/requests`)).toEqual({ 'web.v2-0': '15', 'web.v2-1': '15' });
  expect(await valuesAt(`${CUSTOM}/pods/*/requests?labelSelector=app%3Didle`)).toEqual({});
  expect(await valuesAt(`${CUSTOM}/services/front/hits`)).toEqual({ front: '7' });
  expect(await valuesAt(`${CUSTOM}/metrics/errors`)).toEqual({ default: '500m' });
  const external = '/apis/external.metrics.k8s.io/v1beta1/namespaces/default';
  expect(await itemsAt(`${external}/queue.length`)).toMatchObject([{ value: '40' }]);
  for (const path of [`${CUSTOM}/pods/*/cpu`, `${CUSTOM}/services/back/hits`, `${external}/other`]) {
    expect((await member.raw('GET', path)).code).toBe(404);
  }
});

test('pods follow scaling, and go with the workload or the key', async () => {
  await member.patch(web, { spec: { replicas: 3 } });
  await expect.poll(() => valuesAt(`${CUSTOM}/pods/web.v2-2/requests`)).toEqual({ 'web.v2-2': '10' });
  await member.patch(load, { data: { 'pods.idle.cpu': '1' } });
  await member.remove(web);
  await expect.poll(podNames).toEqual(['idle-0', 'idle-1']);
  await member.patch(load, { data: { 'pods.idle.cpu': null } });
  await expect.poll(podNames).toEqual([]);
});
