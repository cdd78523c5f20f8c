import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reservePort } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { redisWith, scratchDirectory } from '../redis/rig.ts';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { apiAt, apisIn } from '../support/api.ts';
import { flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { tunnelTo } from '../support/proxies.ts';
import { copyOn, everywhere, newMember, pullFleet } from './rig.ts';

const map = make.configMap('default', 'settings');
const PROXY = '/apis/cluster.karmada.io/v1alpha1/clusters/edge/proxy';
const bootstrapOf = ({ directory }, name) => join(directory, `${name}.bootstrap`);
const lastWordsOf = async ({ exit, output }) => [await exit, output().trim().split('\n').at(-1)];

test('a token for one cluster is used once, and by no other cluster', async () => {
  const fleet = await pullFleet();
  await fleet.invite('edge');
  await fleet.cluster('edge', (one) => make.conditionIn(one, 'Responding')?.message).toBe('no agent has joined yet');
  copyFileSync(bootstrapOf(fleet, 'edge'), bootstrapOf(fleet, 'finder'));
  await fleet.invite('edge');
  expect(await lastWordsOf(fleet.startAgent('finder', await newMember()))).toEqual([
    1,
    expect.stringContaining('is not valid'),
  ]);
  const member = await newMember();
  fleet.startAgent('edge', member);
  await fleet.readiness('edge').toBe('True');

  copyFileSync(bootstrapOf(fleet, 'edge'), bootstrapOf(fleet, 'thief'));
  expect(await lastWordsOf(fleet.startAgent('thief', await newMember()))).toEqual([
    1,
    'error: cannot join: the token has been used up',
  ]);
  await fleet.invite('twin');
  expect(await lastWordsOf(fleet.startAgent('twin', member))).toEqual([
    1,
    'error: cannot join: this cluster has already joined, as "edge"',
  ]);
  await expect(fleet.invite('edge')).rejects.toThrow('another cluster is named "edge"');
});

test('a token for many gives its labels, waits for approval, and takes no name that is in use', async () => {
  const fleet = await pullFleet();
  await fleet.control.create(make.cluster('taken', { syncMode: 'Pull' }), everywhere(map), map);
  const [, file] = await fleet.run('join-token', 'create', '--uses', '2', '--needs-approval', '--labels', 'tier=edge');
  const startAs = (name, member) => {
    writeFileSync(bootstrapOf(fleet, name), file);
    return fleet.startAgent(name, member, ['--cluster-name', name]);
  };
  expect(await lastWordsOf(startAs('taken', await newMember()))).toEqual([
    1,
    'error: cannot join: another cluster is named "taken"',
  ]);

  const member = await newMember();
  await startAs('store', member).printed(/waits for: flotilla accept store/);
  await expect
    .poll(async () => (await fleet.run('status'))[1])
    .toMatch(/store +NotReady .*waits for: flotilla accept store/);
  expect(await member.get(map)).toBeUndefined();
  expect(await fleet.run('accept', 'store')).toEqual([0, 'cluster "store" is accepted']);
  await copyOn(member, map).toBe('value');
  await fleet.cluster('store', ({ metadata }) => metadata.labels).toEqual({ tier: 'edge' });

  const [id] = parse(file).token.split('.');
  await expect
    .poll(async () => (await fleet.control.call('GET', '/admin/v1/timeline?kind=cluster&name=store')).items)
    .toContainEqual(expect.objectContaining({ type: 'Created', user: `system:bootstrap:${id}` }));
  expect((await fleet.run('join-token', 'list'))[1]).toMatch(new RegExp(`${id} +any +1 +20\\S+ +needed`));
  await fleet.run('join-token', 'revoke', id);
  expect(await lastWordsOf(startAs('late', await newMember()))).toEqual([
    1,
    expect.stringContaining('the join token is not valid'),
  ]);
});

test('with no kubeconfig of the member it prints a manifest, and says what it lacks', async () => {
  const fleet = await pullFleet();
  expect(await fleet.run('join', 'edge', '--pull')).toEqual([1, expect.stringContaining('give --image')]);
  expect(await fleet.run('join', 'edge', '--pull', '--image', 'f')).toEqual([
    1,
    expect.stringContaining('a pod cannot reach'),
  ]);
  expect(await fleet.run('join', 'edge', '--image', 'f')).toEqual([1, 'error: --image needs --pull']);
  expect(await fleet.control.get(make.cluster('edge'))).toBeUndefined();
  const [, text] = await fleet.run('join', 'edge', '--pull', '--image', 'f', '--gateway', 'example.com:443');
  const objects = parseAllDocuments(text.replace(/^cluster "edge" waits.*$/m, '')).map((one) => one.toJS());
  expect(objects.map(({ kind }) => kind).join()).toBe(
    'Namespace,ServiceAccount,ClusterRole,ClusterRoleBinding,Secret,Deployment',
  );
  expect(parse(objects[4].stringData.bootstrap)).toMatchObject({ cluster: 'edge', gateway: 'example.com:443' });
});

test('it dials out through HTTPS_PROXY, and its certificate renews itself', async () => {
  const [fleet, member] = [await pullFleet('--agent-certificate-lifetime', '6s'), await newMember()];
  await fleet.invite('edge', '--gateway', 'gateway.example:443');
  const proxy = await tunnelTo(Number(fleet.grpcPort));
  fleet.startAgent('edge', member, [], { HTTPS_PROXY: proxy.url.replace('//', '//ann:p%40ss@'), NO_PROXY: '' });
  await fleet.readiness('edge').toBe('True');
  expect(proxy.requests[0]).toMatchObject({
    url: 'gateway.example:443',
    headers: { 'proxy-authorization': `Basic ${btoa('ann:p@ss')}` },
  });

  const expiryOf = ({ status }) => Date.parse(status.agent.expirationTime);
  const first = expiryOf(await fleet.control.get(make.cluster('edge')));
  await fleet.cluster('edge', expiryOf).toBeGreaterThan(first + 6000);
  await fleet.control.create(everywhere(map), map);
  await copyOn(member, map).toBe('value');
});

test('a second replica takes over, and a new token replaces the agent', async () => {
  const fleet = await pullFleet();
  const { member, agent } = await fleet.add('edge');
  const standby = fleet.startAgent('edge', member);
  await standby.printed(/waiting for the Lease/);
  await agent.stop();
  await fleet.control.create(everywhere(map), map);
  await copyOn(member, map).toBe('value');

  await fleet.invite('edge', '--replace');
  copyFileSync(bootstrapOf(fleet, 'edge'), bootstrapOf(fleet, 'successor'));
  fleet.startAgent('successor', member, ['--agent-namespace', 'other']);
  await standby.printed(/has another agent/);
  await fleet.control.patch(map, { data: { key: 'edited' } });
  await copyOn(member, map).toBe('edited');
});

test.each([
  ['is not there', undefined, /cannot read .*there is no such file/],
  ['is a kubeconfig', 'kind: Config', /is not a bootstrap file .*"gateway" must be HOST:PORT/],
  ['has no name', { cluster: undefined }, /is for many clusters: give --cluster-name/],
  ['has a bad token', { token: 'x' }, /"token" must be a join token/],
])('a bootstrap file that %s is named as the cause', async (_, content, expected) => {
  const directory = scratchDirectory();
  const good = {
    cluster: 'edge',
    gateway: 'a:1',
    token: 'abcdef.0123456789abcdef',
    ca: '-----BEGIN CERTIFICATE----------END CERTIFICATE-----',
  };
  if (content) {
    writeFileSync(
      bootstrapOf({ directory }, 'edge'),
      typeof content === 'string' ? content : stringify({ ...good, ...content }),
    );
  }
  const agent = flotilla(['agent', '--bootstrap', bootstrapOf({ directory }, 'edge')]);
  expect(await lastWordsOf(agent)).toEqual([1, expect.stringMatching(expected)]);
});

test('with the services apart, each api replica finds the tunnel, and a missing gateway is named', async () => {
  const [{ url }, directory, member] = [await redisWith(), scratchDirectory(), await newMember()];
  const env = { FLOTILLA_DATA_DIR: directory, FLOTILLA_REDIS: url };
  await flotilla(['init'], env).exit;
  async function serve(service) {
    const port = await reservePort();
    const running = flotilla(['serve', service, '--port', port, '--grpc-port', port], env);
    onTestFinished(() => running.stop());
    await running.printed(/"msg":"ready"/);
    return { ...running, port };
  }
  const replicas = [await serve('api'), await serve('api')];
  const access = apisIn(join(directory, 'kubeconfig')).flotilla;
  const apis = replicas.map(({ port }) => apiAt({ ...access, server: `https://127.0.0.1:${port}` }));
  const unavailable = async () => (await access.call('GET', '/admin/v1/summary')).services.unavailable;
  expect(await unavailable()).not.toContain('gateway');
  await expect(joinForPull(directory, directory, 'edge')).rejects.toThrow('the gateway service is not running');

  const gateway = await serve('gateway');
  await joinForPull(directory, directory, 'edge');
  const agent = flotilla(agentArguments(directory, 'edge', member));
  onTestFinished(() => agent.stop());
  await agent.printed(/"connected"/);
  const large = make.configMap('default', 'large', { key: 'x'.repeat(900_000) });
  await apis[0].call('POST', `${PROXY}/api/v1/namespaces/default/configmaps`, large);
  for (const api of apis) {
    expect((await api.call('GET', `${PROXY}/api/v1/namespaces/default/configmaps/large`)).data).toEqual(large.data);
  }
  // The member's own RBAC decides.
  await access.create(make.roleBinding(undefined, 'cluster-admin', 'ann'));
  const asAnn = await access.raw('GET', `${PROXY}/api/v1/nodes`, undefined, { 'impersonate-user': 'ann' });
  expect([asAnn.code, asAnn.text]).toEqual([403, expect.stringContaining('User \\"ann\\" cannot list')]);

  await agent.stop();
  await expect
    .poll(async () => (await access.raw('GET', `${PROXY}/version`)).text)
    .toContain('its agent is not connected');
  await gateway.stop();
  expect(await unavailable()).toContain('gateway');
});
