// Real controllers make the pods and their slices. member1 is pushed to, and member2 pulls.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { collectionPath, copiesOn, pathTo } from '../support/api.ts';
import { FAST_PROBES } from '../support/at-rest.ts';
import {
  definitionNamed,
  DNS_READY,
  remedy,
  sendingDefinitions,
  serviceExport,
  serviceImport,
  whileCondition,
} from '../support/exports.ts';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

const ns = make.uniqueName();
const members = Object.values(pushAndPull);
const slices = { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice', metadata: { namespace: ns } };
let control, dispose;

beforeAll(async () => {
  ({ control, dispose } = await startPushAndPull(FAST_PROBES));
  await control.create(make.namespace(ns), ...sendingDefinitions({}));
});

afterAll(async () => {
  await dispose();
  const leftovers = [make.namespace(ns), definitionNamed('serviceexports'), definitionNamed('serviceimports')];
  await Promise.all(members.flatMap((member) => leftovers.map((one) => member.remove(one))));
});

const sending = (name, objects, placement) =>
  make.policy(name, objects[0], placement, { resourceSelectors: objects.map(make.referenceTo) });
const selecting = (name, spec) => ({
  ...make.service(ns, name),
  spec: { selector: { app: name }, ports: [{ name: 'http', port: 80 }], ...spec },
});
const derived = (name) => make.service(ns, `derived-${name}`);

async function endpointsOn(api, service) {
  const found = await api.list(slices, `labelSelector=kubernetes.io/service-name=${service}`);
  return found.flatMap(({ endpoints }) => endpoints ?? []).filter(({ conditions }) => conditions.ready);
}
const addressesOn = async (...where) => (await endpointsOn(...where)).flatMap(({ addresses }) => addresses).sort();

test('each cluster gets the endpoints of both, until a Remedy withdraws one, and nothing is left after', async () => {
  const exported = [serviceExport(ns, 'web'), selecting('web'), make.deployment(ns, 'web', 1)];
  const imported = serviceImport(ns, 'web', { ports: [{ name: 'http', port: 8080 }], sessionAffinity: 'ClientIP' });
  await control.create(...exported, sending('export', exported, {}), imported, make.policy('import', imported, {}));
  const ownAddresses = () => Promise.all(members.map((one) => addressesOn(one, 'web')));
  await expect.poll(ownAddresses).toMatchObject([{ length: 1 }, { length: 1 }]);
  const [first, second] = await ownAddresses();
  const received = () => expect.poll(() => Promise.all(members.map((one) => addressesOn(one, 'derived-web'))));
  await received().toEqual(Array(2).fill([...first, ...second].sort()));
  await expect
    .poll(() => copiesOn(pushAndPull, derived('web'), ({ spec }) => [spec.ports[0].port, spec.sessionAffinity]))
    .toEqual({ member1: [8080, 'ClientIP'], member2: [8080, 'ClientIP'] });
  expect((await control.get(imported)).status.clusters).toEqual([{ cluster: 'member1' }, { cluster: 'member2' }]);

  await control.create(remedy('dns', whileCondition(DNS_READY, 'Equal', 'False')));
  const report = (name, status) =>
    control.call(
      'PATCH',
      `${pathTo(make.cluster(name))}/status?fieldManager=dns-probe`,
      { ...make.cluster(name), spec: undefined, status: { conditions: [{ type: DNS_READY, status }] } },
      'application/apply-patch+yaml',
    );
  await Promise.all([report('member1', 'True'), report('member2', 'False')]);
  await received().toEqual([first, first]);

  // Each cluster's next report has the new pod in it, and must leave the condition and the action alone.
  const clusters = () => control.list(make.cluster());
  const podCounts = async () => (await clusters()).map(({ status }) => Number(status.resourceSummary.allocated.pods));
  const before = await podCounts();
  await control.patch(exported[2], { spec: { replicas: 2 } });
  await expect.poll(async () => (await podCounts()).map((count, at) => count !== before[at])).toEqual([true, true]);
  expect((await clusters()).map((one) => [make.conditionIn(one, DNS_READY), one.status.remedyActions])).toMatchObject([
    [{ status: 'True', reason: '' }, undefined],
    [{ status: 'False', reason: '' }, ['TrafficControl']],
  ]);
  await report('member2', 'True');
  await received().toMatchObject([{ length: 4 }, { length: 4 }]);

  await control.remove(imported);
  await received().toEqual([[], []]);
  await expect.poll(() => copiesOn({ control, ...pushAndPull }, derived('web'))).toEqual({});
  expect(await addressesOn(control, 'derived-web')).toHaveLength(4);
  await control.remove(exported[0]);
  await expect.poll(() => control.list(slices)).toEqual([]);
  expect(await ownAddresses()).toMatchObject([{ length: 2 }, { length: 2 }]);
});

test("a headless import has a StatefulSet's hostnames, and can be given a cluster IP", async () => {
  const { spec } = make.deployment(ns, 'db', 2);
  const set = { ...make.deployment(ns, 'db'), kind: 'StatefulSet', spec: { ...spec, serviceName: 'db' } };
  const exported = [serviceExport(ns, 'db'), selecting('db', { clusterIP: 'None' }), set];
  const imported = serviceImport(ns, 'db', { type: 'Headless', ports: [{ name: 'http', port: 80 }] });
  await control.create(...exported, sending('export-db', exported, make.on('member2')));
  await control.create(imported, make.policy('import-db', imported, make.on('member1')));

  const hostnames = async () => (await endpointsOn(members[0], 'derived-db')).map(({ hostname }) => hostname).sort();
  const clusterIP = () => expect.poll(async () => (await members[0].get(derived('db')))?.spec.clusterIP ?? '');
  await expect.poll(hostnames).toEqual(['db-0', 'db-1']);
  await clusterIP().toBe('None');
  const [{ nodeName, targetRef }] = await endpointsOn(members[0], 'derived-db');
  expect([nodeName, targetRef]).toEqual([undefined, undefined]);

  await control.patch(imported, { spec: { type: 'ClusterSetIP', ips: ['192.0.2.1'] } });
  await clusterIP().toMatch(/^\d+\./);
  expect(await hostnames()).toEqual(['db-0', 'db-1']);

  await control.patch(set, { spec: { replicas: 0 } });
  const explained = `/admin/v1/explain?kind=serviceimport&namespace=${ns}&name=db`;
  const reasons = async () => (await control.call('GET', explained)).reachability.findings.map(({ reason }) => reason);
  await expect.poll(reasons).toEqual(['NoEndpoints']);
  expect(await hostnames()).toEqual([]);
});

test("a MultiClusterIngress is stored with a warning, and takes an outside controller's status", async () => {
  const ingress = {
    apiVersion: 'networking.karmada.io/v1alpha1',
    kind: 'MultiClusterIngress',
    metadata: { namespace: ns, name: 'shop' },
    spec: { defaultBackend: { service: { name: 'db', port: { number: 80 } } } },
  };
  const post = (object) => control.raw('POST', collectionPath(ingress), JSON.stringify(object));
  expect((await post({ ...ingress, spec: {} })).code).toBe(422);
  expect((await post(ingress)).headers.warning).toContain('needs an outside controller');
  const status = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] }, trafficBlockClusters: ['member2'] };
  await control.patch(ingress, { status }, '/status');
  expect((await control.get(ingress)).status).toEqual(status);
});
