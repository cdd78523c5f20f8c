// What installs an agent, and an agent that has only the rights which that gives it.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reservePort } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { copyOn, pullFleet } from '../agents/rig.ts';
import { pathTo } from '../support/api.ts';
import * as make from '../support/objects.ts';
import { tunnelTo } from '../support/proxies.ts';
import { members, MEMBERS_KUBECONFIG } from './fleet.ts';

const CHART = fileURLToPath(new URL('../../deploy/agent-chart', import.meta.url));
const [[context, member]] = Object.entries(members);
const objectsIn = (text) => parseAllDocuments(text).map((one) => one.toJS());
const installing = (fleet) => ['--pull', '--image', 'flotilla', '--gateway', fleet.link.address];

test.each([[[]], [['shop', 'docs']]])('the chart makes what join makes, for the namespaces %j', async (namespaces) => {
  const fleet = await pullFleet();
  const [, text] = await fleet.run(
    'join',
    'edge',
    ...installing(fleet),
    ...(namespaces.length > 0 ? ['--namespaces', namespaces] : []),
  );
  const [, ...printed] = objectsIn(text.replace(/^cluster "edge" waits.*$/m, ''));
  const { bootstrap } = printed.find(({ kind }) => kind === 'Secret').stringData;
  const input = JSON.stringify({ image: 'flotilla', clusterName: 'edge', bootstrap, namespaces });
  const charted = objectsIn(
    execFileSync('helm', ['template', CHART, '-n', 'flotilla-agent', '-f', '-'], { input }).toString(),
  );
  const byPath = (objects) => JSON.stringify(Object.fromEntries(objects.map((one) => [pathTo(one), one])));
  const comparable = (objects) => JSON.parse(byPath(objects).replace(/(bootstrap-digest":")\w+/, '$1'));
  expect(comparable(charted)).toEqual(comparable(printed));
});

test('an agent with rights to one namespace delivers there, and is sent nothing else', async () => {
  const [fleet, name, home, allowed] = [await pullFleet(), ...[1, 2, 3].map(make.uniqueName)];
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await member.create(make.namespace(allowed), make.withMetadata(make.namespace(home), { labels }));
  const from = ['--cluster-kubeconfig', MEMBERS_KUBECONFIG, '--cluster-context', context];
  const limits = ['--namespaces', allowed, '--agent-namespace', home];
  expect(await fleet.run('join', name, ...installing(fleet), ...from, '--namespaces', 'missing')).toEqual([
    1,
    expect.stringContaining('"missing" not found'),
  ]);
  expect(await fleet.control.get(make.cluster(name))).toBeUndefined();
  expect((await fleet.run('join', name, ...installing(fleet), ...from, ...limits, '--wait', '0'))[0]).toBe(0);
  onTestFinished(() => Promise.all([home, allowed].map((one) => member.remove(make.namespace(one)))));

  // There is no kubelet, so this runs what the pod would, as its account.
  const own = (apiVersion, kind) => ({
    apiVersion,
    kind,
    metadata: { namespace: home, name: `flotilla-agent-${name}` },
  });
  const { spec } = (await member.get(own('apps/v1', 'Deployment'))).spec.template;
  await member.call('POST', `/api/v1/namespaces/${home}/pods?dryRun=All`, { ...own('v1', 'Pod'), spec });
  const { status } = await member.call('POST', `${pathTo(own('v1', 'ServiceAccount'))}/token`, { spec: {} });
  writeFileSync(
    join(fleet.directory, `${name}.bootstrap`),
    atob((await member.get(own('v1', 'Secret'))).data.bootstrap),
  );
  const agent = fleet.startAgent(name, { ...member, token: status.token }, limits);
  await fleet.readiness(name).toBe('True');

  const [inside, outside] = [allowed, 'default'].map((namespace) => make.configMap(namespace, name));
  await fleet.control.create(
    make.namespace(allowed),
    ...[inside, outside].flatMap((one) => [one, make.policy(name, one, {})]),
  );
  await copyOn(member, inside).toBe('value');
  await member.patch(inside, { data: { key: 'tampered' } });
  await copyOn(member, inside).toBe('value');
  await expect
    .poll(async () => (await fleet.run('explain', `configmap/${name}`))[1])
    .toMatch(/limited to other namespaces[^]*--namespaces/);
  const proxied = (object) =>
    fleet.control.raw('GET', `/apis/cluster.karmada.io/v1alpha1/clusters/${name}/proxy${pathTo(object)}`);
  expect([(await proxied(inside)).code, (await proxied(outside)).code]).toEqual([200, 403]);

  expect((await fleet.run('unjoin', name))[0]).toBe(0);
  await agent.stop();
  await fleet.run('unjoin', name, ...from);
  expect([
    await member.get(inside),
    await member.list(own('v1', 'Secret')),
    await member.get(own('apps/v1', 'Deployment')),
  ]).toEqual([undefined, [], undefined]);
});

test('a Work that is too large to save is delivered, and a change to Push that cannot work is undone', async () => {
  const [fleet, name] = [await pullFleet(), make.uniqueName()];
  const from = ['--cluster-kubeconfig', MEMBERS_KUBECONFIG, '--cluster-context', context];
  await fleet.invite(name);
  const agent = fleet.startAgent(name, member);
  const large = {
    ...make.configMap('default', name),
    binaryData: { bytes: randomBytes(1_045_000).toString('base64') },
  };
  await fleet.control.create(make.policy(name, large, {}), large);
  await agent.printed(/the member does not store this/);

  const proxy = await tunnelTo(await reservePort());
  proxy.stop();
  expect(await fleet.run('join', name, '--replace', '--proxy-url', proxy.url, ...from)).toEqual([
    1,
    expect.stringContaining('stays in Pull mode'),
  ]);
  await fleet.control.patch(large, { data: { key: 'edited' } });
  await copyOn(member, large).toBe('edited');
  await fleet.readiness(name).toBe('True');
  expect((await fleet.run('unjoin', name, ...from))[0]).toBe(0);
});
