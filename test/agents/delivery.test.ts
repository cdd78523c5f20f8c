import { once } from 'node:events';
import { cpSync, readdirSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createAuthority, issueServerCertificate } from '@flotilla/auth';
import { expect, onTestFinished, test } from 'vitest';
import { writeKubeconfig } from '../support/agents.ts';
import { flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { copyOn, everywhere, newMember, pullFleet } from './rig.ts';

const [map, other, third] = ['settings', 'other', 'third'].map((name) => make.configMap('default', name));
const web = make.deployment('default', 'web', 2, { cpu: '1' });
const savedOn = (member) =>
  member.list({ apiVersion: 'v1', kind: 'Secret', metadata: { namespace: 'flotilla-agent' } });
const worksOn = (fleet, name) => fleet.control.list({ ...make.works, metadata: { namespace: `karmada-es-${name}` } });
const allApplied = (fleet, count) =>
  expect
    .poll(async () =>
      (await worksOn(fleet, 'edge')).filter((one) => make.conditionIn(one, 'Applied')?.status === 'True'),
    )
    .toHaveLength(count);

async function deliveryWarningsIn({ control }) {
  const events = await control.list({ apiVersion: 'v1', kind: 'Event', metadata: { namespace: 'default' } });
  return events
    .filter(({ type, source }) => type === 'Warning' && source.component !== 'scheduler')
    .map(({ reason }) => reason);
}

test('a workload is delivered, reported on, accounted for and removed', async () => {
  const fleet = await pullFleet();
  const [{ member }, { control }] = [await fleet.add('edge'), fleet];
  await control.create(web, make.policy('web', web, make.byRoom));
  await expect.poll(async () => (await control.get(web)).status?.readyReplicas).toBe(2);
  await expect
    .poll(async () => (await worksOn(fleet, 'edge')).flatMap(({ status }) => status?.accountedReplicas ?? []))
    .toEqual([2]);
  await member.patch(web, { spec: { replicas: 9 } });
  await copyOn(member, web, ({ spec }) => spec.replicas).toBe(2);
  await expect.poll(() => deliveryWarningsIn(fleet)).toEqual(['DriftRepaired']);
  await expect.poll(async () => (await fleet.run('explain', 'deployment/web'))[1]).toContain('healthy on edge');
  expect((await fleet.run('status'))[1]).toMatch(/AGENT OF .*\nedge +\d+\.\d+\.\d+ +\d+s ago +20\d\d-\S+ +all/);

  await control.remove(web);
  await copyOn(member, web).toBeUndefined();
  await expect.poll(() => worksOn(fleet, 'edge')).toEqual([]);
});

test('cut off, it repairs drift, also after a restart, and on its return is sent only what differs', async () => {
  const fleet = await pullFleet();
  const [{ member, agent }, { control }] = [await fleet.add('edge'), fleet];
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'default', name: 'db' },
    data: { key: btoa('hunter2') },
  };
  const script = { retention: 'function Retain(ours, theirs) ours.data.theirs = theirs.data.theirs return ours end' };
  await control.create(make.customization('maps', map, script), everywhere(map, secret), map, other, third, secret);
  await allApplied(fleet, 4);
  await control.patch(map, { data: { key: 'edited' } });
  await copyOn(member, map).toBe('edited');
  // With the settings.
  await expect.poll(() => savedOn(member)).toHaveLength(5);

  fleet.link.cut();
  await control.remove(other);
  await control.patch(third, { data: { key: 'later' } });
  await fleet.readiness('edge').toBe('Unknown');
  await fleet
    .cluster('edge', ({ spec }) => spec.taints)
    .toEqual([{ key: 'cluster.karmada.io/unreachable', effect: 'NoSchedule' }]);
  expect((await fleet.run('explain', 'configmap/settings'))[1]).toMatch(
    /edge, which is not Ready: .*agent was last heard from at/,
  );

  await agent.stop();
  await member.patch(map, { data: { key: 'tampered', theirs: 'kept' } });
  await member.remove(secret);
  fleet.startAgent('edge', member);
  await copyOn(member, map, ({ data }) => data).toEqual({ key: 'edited', theirs: 'kept' });
  await copyOn(member, secret).toBe(btoa('hunter2'));
  expect((await member.get(other)).data.key).toBe('value');
  expect(readdirSync(join(fleet.directory, 'edge'))).toEqual(['credentials.json']);

  const sent = await fleet.worksSent();
  fleet.link.heal();
  await copyOn(member, other).toBeUndefined();
  await copyOn(member, third).toBe('later');
  await fleet.readiness('edge').toBe('True');
  expect((await fleet.worksSent()) - sent).toBe(2);
});

test('a control plane that is restored, or empty, makes it delete nothing', async () => {
  const fleet = await pullFleet();
  const { member, agent } = await fleet.add('edge');
  await fleet.control.create(everywhere(map), map);
  await allApplied(fleet, 1);
  const [backup, home] = [join(fleet.directory, 'backup'), fleet.dataDir];
  expect(await flotilla(['backup', backup, '--data-dir', home]).exit).toBe(0);
  await fleet.control.create(other);
  await fleet.control.patch(map, { data: { key: 'later' } });
  await copyOn(member, other).toBe('value');
  await copyOn(member, map).toBe('later');
  await fleet.stop();

  const elsewhere = (name) => {
    cpSync(join(home, 'credentials'), join(fleet.directory, name, 'credentials'), { recursive: true });
    return join(fleet.directory, name);
  };
  await fleet.start(elsewhere('empty'));
  await agent.printed(/does not have the cluster/);
  await member.patch(other, { data: { key: 'tampered' } });
  await copyOn(member, other).toBe('value');
  await fleet.stop();

  expect(await flotilla(['restore', backup, '--data-dir', elsewhere('restored')]).exit).toBe(0);
  // The edit gives its Work the generation that the agent has for another spec.
  fleet.link.cut();
  await fleet.start(join(fleet.directory, 'restored'));
  await fleet.control.patch(map, { data: { key: 'instead' } });
  await expect.poll(async () => (await worksOn(fleet, 'edge'))[0].metadata.generation).toBe(2);
  fleet.link.heal();
  await copyOn(member, map).toBe('instead');
  await expect.poll(() => savedOn(member)).toHaveLength(2);
  expect((await member.get(other)).data.key).toBe('value');
});

test('a change of mode, either way, writes nothing to a copy', async () => {
  const [fleet, member] = [await pullFleet(), await newMember()];
  const { control } = fleet;
  await control.create(...make.joining('edge', member), everywhere(map), map);
  await allApplied(fleet, 1);
  const before = (await member.get(map)).metadata;
  await expect(fleet.invite('edge')).rejects.toThrow('With --replace, it changes its mode');

  await fleet.invite('edge', '--replace');
  expect((await control.get(make.cluster('edge'))).spec.syncMode).toBe('Push');
  const agent = fleet.startAgent('edge', member);
  await fleet
    .cluster('edge', ({ spec }) => [spec.syncMode, spec.secretRef, spec.apiEndpoint])
    .toEqual(['Pull', undefined, undefined]);
  await control.create(other);
  await copyOn(member, other).toBe('value');

  await control.patch(make.cluster('edge'), { spec: make.joining('edge', member)[1].spec });
  await agent.printed(/is in Push mode/);
  await expect.poll(() => savedOn(member)).toHaveLength(1);
  await control.create(third);
  await copyOn(member, third).toBe('value');
  expect((await member.get(map)).metadata).toEqual(before);
  expect(await deliveryWarningsIn(fleet)).toEqual([]);
});

test('a cluster leaves with its copies, and one with a dead agent without them', async () => {
  const fleet = await pullFleet();
  const [alive, dead] = [await fleet.add('alive'), await fleet.add('dead')];
  await fleet.control.create(everywhere(map), map);
  for (const { member } of [alive, dead]) await copyOn(member, map).toBe('value');
  await dead.agent.stop('SIGKILL');

  expect((await fleet.run('unjoin', 'alive'))[1]).toMatch(/^cluster "alive" has left\n/);
  expect(await alive.member.get(map)).toBeUndefined();
  await alive.agent.printed(/has left the fleet/);
  const kubeconfig = writeKubeconfig(join(fleet.directory, 'dead.yaml'), dead.member);
  expect(await fleet.run('unjoin', 'dead', '--cluster-kubeconfig', kubeconfig)).toEqual([
    0,
    'cluster "dead" has left; copies that could not be removed stay on it',
  ]);
  expect([(await dead.member.get(map)).data.key, await savedOn(dead.member)]).toEqual(['value', []]);
});

test('a workload fails over from a cluster whose agent is silent, as plan has said', async () => {
  const fleet = await pullFleet();
  const [near, far] = [await fleet.add('near'), await fleet.add('far')];
  await fleet.control.create(web, make.policy('web', web, make.inOrder('far', 'near')), {
    apiVersion: 'policy.karmada.io/v1alpha1',
    kind: 'ClusterTaintPolicy',
    metadata: { name: 'silent' },
    spec: {
      addOnConditions: [{ conditionType: 'Ready', operator: 'In', statusValues: ['Unknown'] }],
      taints: [{ key: 'example.com/silent', effect: 'NoExecute' }],
    },
  });
  const replicasOn = ({ member }) => copyOn(member, web, ({ spec }) => spec.replicas);
  await replicasOn(far).toBe(2);
  const [, plan] = await fleet.run('plan', '--without-cluster', 'far');
  expect([plan.includes('near'), plan.includes('No ClusterTaintPolicy')]).toEqual([true, false]);

  await far.agent.stop();
  await replicasOn(near).toBe(2);
  fleet.startAgent('far', far.member);
  await replicasOn(far).toBeUndefined();
});

test('a rollout halts at its first stage, and a drain moves the replicas', async () => {
  const fleet = await pullFleet();
  const [canary, rest] = [await fleet.add('canary'), await fleet.add('rest')];
  const withImage = (image) =>
    fleet.control.patch(web, { spec: { template: { spec: { containers: [{ name: 'main', image }] } } } });
  const copyOf = ({ member }) =>
    copyOn(member, web, ({ spec }) => [spec.replicas, spec.template.spec.containers[0].image]);
  const explanation = () => expect.poll(async () => (await fleet.run('explain', 'deployment/web'))[1]);
  await fleet.control.create(
    make.rolloutPolicy('web', web, { name: 'first', ...make.on('canary') }),
    web,
    make.policy('web', web, make.evenly),
  );
  await explanation().toContain('healthy on canary');

  await withImage('app:broken');
  await explanation().toMatch(/held back[^]*canary .*Unhealthy/);
  await copyOf(rest).toEqual([1, 'app:1']);
  await withImage('app:2');
  await copyOf(rest).toEqual([1, 'app:2']);

  expect((await fleet.run('drain', 'canary'))[0]).toBe(0);
  await copyOf(rest).toEqual([2, 'app:2']);
  await copyOf(canary).toBeUndefined();
});

test('a live agent reports a member that is down as not Ready', async () => {
  const fleet = await pullFleet();
  await (await fleet.add('edge')).member.stop();
  await fleet
    .cluster('edge', (one) => make.conditionIn(one, 'Ready'))
    .toMatchObject({ status: 'False', reason: 'ClusterNotReachable' });
  await expect(
    fleet.control.call('GET', '/apis/cluster.karmada.io/v1alpha1/clusters/edge/proxy/version'),
  ).rejects.toThrow('the agent cannot reach its cluster');
});

test('an agent that has joined again still repairs drift after a restart while it is cut off', async () => {
  const fleet = await pullFleet();
  const { member, agent } = await fleet.add('edge');
  await fleet.control.create(everywhere(map), map);
  await expect.poll(() => savedOn(member)).toHaveLength(2);
  await agent.stop();
  await fleet.invite('edge', '--replace');
  const rejoined = fleet.startAgent('edge', member);
  await rejoined.printed(/"connected"/);
  await fleet.control.create(other);
  await fleet.control.patch(map, { data: { key: 'edited' } });
  await copyOn(member, map).toBe('edited');
  await expect.poll(() => savedOn(member)).toHaveLength(3);

  fleet.link.cut();
  await rejoined.stop();
  await member.remove(other);
  fleet.startAgent('edge', member);
  await copyOn(member, other).toBe('value');
});

test('a webhook is called for it by the control plane', async () => {
  const [fleet, authority] = [await pullFleet(), await createAuthority()];
  const { member } = await fleet.add('edge');
  const server = createServer(await issueServerCertificate(authority), async (request, reply) => {
    const { request: review, ...type } = await json(request);
    const response = { uid: review.uid, successful: true, healthy: review.object.data.key === 'well' };
    reply.setHeader('content-type', 'application/json').end(JSON.stringify({ ...type, response }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const webhook = {
    name: 'maps.example.com',
    clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: btoa(authority.cert) },
    rules: [{ operations: ['InterpretHealth'], apiGroups: [''], apiVersions: ['v1'], kinds: ['ConfigMap'] }],
    interpreterContextVersions: ['v1alpha1'],
  };
  const health = () =>
    expect.poll(async () => (await fleet.control.get(make.bindingOf(map)))?.status?.aggregatedStatus?.[0].health);
  await fleet.control.create(everywhere(map), map);
  await health().toBe('Healthy');
  await fleet.control.create({
    apiVersion: 'config.karmada.io/v1alpha1',
    kind: 'ResourceInterpreterWebhookConfiguration',
    metadata: { name: 'maps' },
    webhooks: [webhook],
  });
  await health().toBe('Unhealthy');
  await fleet.control.patch(map, { data: { key: 'well' } });
  await health().toBe('Healthy');
  await copyOn(member, map).toBe('well');
});
