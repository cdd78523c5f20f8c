// Kubernetes' own controller makes the slices, and real API servers judge their copies.
import { expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { addressesIn, dispatchedAmong, multiClusterService, sliceOf } from '../support/services.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

test('a Push and a Pull cluster get the endpoints of each other, until one is tainted', async () => {
  const [{ control, dispose }, ns] = [await startPushAndPull(), make.uniqueName()];
  onTestFinished(dispose);
  const members = Object.values(pushAndPull);
  onTestFinished(() => Promise.all(members.map((one) => one.remove(make.namespace(ns)))).then(() => undefined));
  const web = make.deployment(ns, 'web', 1);
  const service = {
    ...make.service(ns, 'web'),
    spec: { selector: web.spec.selector.matchLabels, ports: [{ name: 'http', port: 80 }] },
  };
  const mcs = multiClusterService(service);
  const tolerant = { clusterTolerations: [{ operator: 'Exists' }] };
  await control.create(make.namespace(ns), web, make.policy('web', web, tolerant), service, mcs);

  const copiesOn = async (member) => dispatchedAmong(await member.list(sliceOf(service)));
  const received = () => Promise.all(members.map(async (one) => (await copiesOn(one)).flatMap(addressesIn).sort()));
  async function podAddresses(count) {
    const pods = { apiVersion: 'v1', kind: 'Pod', metadata: { namespace: ns } };
    const on = async (member) => (await member.list(pods)).flatMap(({ status }) => status.podIP ?? []).sort();
    await expect.poll(async () => (await Promise.all(members.map(on))).flat()).toHaveLength(2 * count);
    return Promise.all(members.map(on));
  }
  const explained = () =>
    expect.poll(async () => (await control.call('GET', `/admin/v1/multi-cluster-services?namespace=${ns}`)).items[0]);

  const [first, second] = await podAddresses(1);
  await expect.poll(received).toEqual([second, first]);
  await explained().toMatchObject({ state: 'Healthy', clusters: [{ receivedEndpoints: 1 }, { receivedEndpoints: 1 }] });
  const [copy] = await copiesOn(pushAndPull.member1);
  expect(copy).toMatchObject({ metadata: { name: expect.stringMatching(/^member2-web-/) }, ports: [{ name: 'http' }] });
  expect(Object.keys(copy.endpoints[0])).toEqual(['addresses', 'conditions']);

  await control.patch(web, { spec: { replicas: 2 } });
  const [pushed, pulled] = await podAddresses(2);
  await expect.poll(received).toEqual([pulled, pushed]);

  await control.patch(make.cluster('member2'), { spec: { taints: [{ key: 'dead', effect: 'NoExecute' }] } });
  await expect.poll(received).toEqual([[], pushed]);

  await control.patch(service, { spec: { ports: [{ name: 'http', port: 80, targetPort: 'unknown' }] } });
  await explained().toMatchObject({ findings: [{ reason: 'PortNotMatched' }, { reason: 'ProviderWithdrawn' }] });

  await control.patch(web, { spec: { replicas: 0 } });
  await expect.poll(received).toEqual([[], []]);
  expect(await copiesOn(pushAndPull.member2)).toHaveLength(1);

  // The records of the agent's own slices are neither sent to it nor reported on.
  const records = await control.list(make.works, 'labelSelector=flotilla.dev/record-only');
  expect(records.map(({ status }) => status)).toEqual(Array(4).fill(undefined));

  await control.remove(mcs);
  await expect.poll(() => control.get(mcs)).toBeUndefined();
  expect(await Promise.all(members.map(copiesOn))).toEqual([[], []]);
  expect(await pushAndPull.member1.get(service)).toBeDefined();
});
