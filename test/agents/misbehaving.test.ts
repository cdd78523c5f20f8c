// An agent of the test's own, which has a valid certificate and keeps to none of the rules.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newKeyPair } from '@flotilla/agent';
import { agentAuthority, Authorities } from '@flotilla/auth';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { version } from '../../package.json';
import { scratchDirectory } from '../redis/rig.ts';
import { apiAt } from '../support/api.ts';
import { grpcClient } from '../support/grpc.ts';
import * as make from '../support/objects.ts';
import { copyOn, pullFleet } from './rig.ts';

const bytesOf = (value) => Buffer.from(JSON.stringify(value));
const secretNamed = (name) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'default', name },
  data: { key: btoa(name) },
});
const APIS = [
  { groupVersion: 'v1', resources: [{ name: 'secrets', kind: 'Secret' }] },
  { groupVersion: 'batch/v1', resources: [{ name: 'jobs', kind: 'Job' }] },
  { groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] },
];
const surveyWith = (resourceSummary) =>
  bytesOf({ kubernetesVersion: 'v1.34.0', apiEnablements: APIS, capacity: { resourceSummary } });
const MODEST = surveyWith({ allocatable: { cpu: '32', pods: '220' } });

async function rogueIn(fleet, ...flags) {
  await fleet.invite('rogue', ...flags);
  const [{ ca, token }, { privateKey: key, publicKey }] = [
    parse(readFileSync(join(fleet.directory, 'rogue.bootstrap'), 'utf8')),
    newKeyPair(),
  ];
  const enroll = (request) =>
    grpcClient('Gateway', fleet.grpcPort, { ca, token }).call('Enroll', { cluster: 'rogue', publicKey, ...request });
  const access = { ca, clientCertificate: { key, cert: (await enroll()).certificates.agent } };
  function open(hello = { version }, as = access) {
    const call = grpcClient('Gateway', fleet.grpcPort, as).open('Sync');
    onTestFinished(() => call.stream.cancel());
    call.stream.write({ hello });
    let lastId = 0;
    return {
      ...call,
      works: () => call.received.flatMap(({ changes }) => changes?.works ?? []).filter(({ work }) => work),
      ask(request) {
        const id = ++lastId;
        call.stream.write({ id, ...request });
        return new Promise((resolve) =>
          call.stream.setMaxListeners(0).on('data', ({ reply }) => reply?.id === id && resolve(reply)),
        );
      },
    };
  }
  return { access, token, publicKey, enroll, open };
}

const beating = (survey) => ({ heartbeat: { result: 'healthy', survey } });

test("it reads no other cluster's Works and no other Secret, and changes nothing but its own status", async () => {
  const fleet = await pullFleet('--cluster-monitor-grace-period', '10m');
  const [{ member }, rogue, { control }] = [await fleet.add('good'), await rogueIn(fleet), fleet];
  const [own, theirs] = [secretNamed('own'), secretNamed('theirs')];
  await control.create(
    theirs,
    make.policy('theirs', theirs, make.on('good')),
    make.customization('d', make.deployment(), {}),
  );
  await copyOn(member, theirs).toBe(btoa('theirs'));
  const workOn = async (name) =>
    (await control.list({ ...make.works, metadata: { namespace: `karmada-es-${name}` } }))[0];
  await expect.poll(async () => (await workOn('good')).status?.manifestStatuses[0].health).toBe('Healthy');
  const target = await workOn('good');
  const names = [
    target.metadata.name,
    `../karmada-es-good/${target.metadata.name}`,
    `karmada-es-good/${target.metadata.name}`,
  ];

  const session = rogue.open({ version, digests: Object.fromEntries(names.map((name) => [name, 'stale'])) });
  await session.ask(beating(MODEST));
  await control.create(own, make.policy('own', own, make.on('rogue')));
  await expect.poll(session.works).toHaveLength(1);
  const [{ name, digest, work }] = session.works();
  expect(JSON.parse(work).spec.workload.manifests[0].metadata.name).toBe('own');
  expect(session.received.flatMap(({ changes }) => changes?.settings?.customizations ?? [])).toEqual([]);

  const status = bytesOf({ jobStopped: true });
  await session.ask({
    reports: {
      works: names.flatMap((one) => [
        { name: one, digest, status },
        { name: one, digest, released: true },
      ]),
    },
  });
  expect(await workOn('good')).toEqual(target);
  expect(await session.ask({ reports: { works: [{ name, digest, released: true }] } })).toMatchObject({
    errorCode: 'Invalid',
  });
  const withLabels = bytesOf({ metadata: { labels: { tier: 'gold' } }, spec: { taints: [] } });
  expect((await session.ask(beating(withLabels))).error).toMatch(/metadata: is not known/);
  const question = { operation: 'OPERATION_INTERPRET_HEALTH', object: bytesOf(make.deployment('a', 'b')) };
  expect(await session.ask({ question })).toMatchObject({ errorCode: 'Forbidden' });
  expect((await control.get(make.cluster('rogue'))).metadata.labels).toBeUndefined();

  // Neither its certificate nor its token is a user's, or a service's.
  for (const credential of [rogue.access, { ca: rogue.access.ca, token: rogue.token }]) {
    await expect(apiAt({ server: control.server, ...credential }).call('GET', '/api')).rejects.toMatchObject({
      code: 'Unauthorized',
    });
    await expect(grpcClient('Binding', fleet.grpcPort, credential).call('List', {})).rejects.toThrow('UNAUTHENTICATED');
    expect(await grpcClient('Gateway', fleet.grpcPort, credential).open('Dial').ended).toMatch(/^UNAUTHENTICATED/);
  }
  expect(await grpcClient('Gateway', fleet.grpcPort, rogue.access).open('Tunnel').ended).toMatch(/no such tunnel/);
  await expect(rogue.enroll({ cluster: 'good', publicKey: newKeyPair().publicKey })).rejects.toThrow(
    'PERMISSION_DENIED',
  );
  expect(await rogue.open({ version }, { ca: rogue.access.ca, token: control.token }).ended).toMatch(
    /^UNAUTHENTICATED/,
  );
});

test('absurd capacity draws no replicas', async () => {
  const fleet = await pullFleet('--cluster-monitor-grace-period', '10m');
  const [{ member }, rogue, { control }] = [
    await fleet.add('good'),
    await rogueIn(fleet, '--max-capacity', 'cpu=64'),
    fleet,
  ];
  const session = rogue.open();
  expect(await session.ask(beating(MODEST))).toMatchObject({ capacityStored: true });
  for (const summary of [
    { allocatable: { cpu: '65', pods: '220' } },
    { allocatable: { cpu: '32', pods: '1e9' } },
    { allocatable: { cpu: '32', pods: '220', 'nvidia.com/gpu': '1e9' } },
    { allocatable: { cpu: '32', pods: '220' }, allocated: { cpu: '-1e9', pods: '-1e9' } },
  ]) {
    expect((await session.ask(beating(surveyWith(summary)))).capacityStored).toBeFalsy();
  }
  expect((await fleet.run('status'))[1]).toMatch(/rogue .*reports an amount below zero/);
  // Nor do nodes that add up to more than the cluster has.
  const nodeRoom = { pools: [{ nodes: [{ count: 1_000_000, free: { cpu: '1000', pods: '1000' } }] }] };
  await session.ask(
    beating(bytesOf({ ...JSON.parse(MODEST), capacity: { ...JSON.parse(MODEST).capacity, nodeRoom } })),
  );

  const web = make.deployment('default', 'web', 20, { cpu: '1' });
  await control.create(web, make.policy('web', web, make.byRoom));
  await copyOn(member, web, ({ spec }) => spec.replicas).toBe(10);
});

test("nonsense in its copies' status breaks no query, and stops no other cluster's edits", async () => {
  const fleet = await pullFleet('--cluster-monitor-grace-period', '10m');
  const [{ member }, rogue, { control }] = [await fleet.add('good'), await rogueIn(fleet), fleet];
  const session = rogue.open();
  await session.ask(beating(MODEST));
  const [web, task] = [
    make.deployment('default', 'web', 2),
    make.job('default', 'task', { completions: 4, parallelism: 2 }),
  ];
  await control.create(...[web, task].flatMap((one) => [one, make.policy(one.metadata.name, one, make.evenly)]));
  await expect.poll(() => new Set(session.works().map(({ name }) => name)).size).toBe(2);

  const fields = [
    'replicas',
    'readyReplicas',
    'updatedReplicas',
    'availableReplicas',
    'succeeded',
    'active',
    'startTime',
    'conditions',
  ];
  const nonsense = [
    -1,
    0.5,
    1e300,
    'text',
    null,
    true,
    {},
    [null],
    [7],
    [{ type: 'Progressing', status: 'False', message: {}, lastTransitionTime: 1 }],
  ];
  const identifier = { ordinal: 0, version: '', kind: '', resource: '', name: 'task' };
  const applied = {
    type: 'Applied',
    status: 'True',
    reason: '',
    message: '',
    lastTransitionTime: '9999-12-31T23:59:59Z',
  };
  for (const [round, value] of nonsense.entries()) {
    const works = session.works().map(({ name, digest, work }) => {
      const status = Object.fromEntries(fields.map((field) => [field, value]));
      const conditions = [{ ...applied, observedGeneration: JSON.parse(work).metadata.generation }];
      const manifestStatuses = [{ identifier, health: round % 2 ? 'Healthy' : 'Unhealthy', status }];
      return {
        name,
        digest,
        status: bytesOf({ conditions, manifestStatuses, accountedReplicas: round % 2 ? -2e9 : 2e9 }),
      };
    });
    expect((await session.ask({ reports: { works } })).error).toBeUndefined();
    for (const query of [
      'workloads',
      'bindings',
      'summary',
      'explain?kind=deployment&name=web&namespace=default',
      'explain?kind=job&name=task&namespace=default',
    ]) {
      expect([value, query, (await control.raw('GET', `/admin/v1/${query}`)).code]).toEqual([value, query, 200]);
    }
    await control.patch(web, { spec: { minReadySeconds: round + 1 } });
    await copyOn(member, web, ({ spec }) => spec.minReadySeconds).toBe(round + 1);
    await expect
      .poll(() => session.works().some(({ work }) => work.includes(`"minReadySeconds":${round + 1}`)))
      .toBe(true);
    // Or kubectl could list no Deployment of this namespace.
    const counts = Object.entries((await control.get(web)).status ?? {}).filter(([field]) => /replicas$/i.test(field));
    expect(counts.filter(([, count]) => count !== (count | 0))).toEqual([]);
  }
  expect(fleet.output()).not.toContain('"level":"error"');
});

test('reports that are too large or too frequent are refused, and other clusters go on', async () => {
  const fleet = await pullFleet('--cluster-monitor-grace-period', '10m');
  const [{ member }, rogue] = [await fleet.add('good'), await rogueIn(fleet)];
  const session = rogue.open();
  const status = bytesOf({ applyErrors: [{ reason: 'Long', message: 'x'.repeat(200_000) }] });
  expect((await session.ask({ reports: { works: [{ name: 'a', status }] } })).error).toMatch(/the limit is 131072/);
  expect((await session.ask(beating(bytesOf({ apiFault: 'x'.repeat(2 << 20) })))).error).toMatch(
    /the limit is 1048576/,
  );
  expect((await session.ask({ reports: { works: Array(101).fill({ name: 'a' }) } })).error).toMatch(
    /may have 100 reports/,
  );

  await session.ask(beating(bytesOf({ kubernetesVersion: 'v'.repeat(100_000) })));
  expect((await fleet.control.get(make.cluster('rogue'))).status.kubernetesVersion).toHaveLength(64);
  const repeated = bytesOf({ apiEnablements: [{ groupVersion: 'a' }, { groupVersion: 'a' }] });
  expect((await session.ask(beating(repeated))).error).toMatch(/API versions, each once/);
  const nodeRoom = { pools: [{ nodes: Array(5001).fill({ count: 1, free: {} }) }] };
  expect((await session.ask(beating(bytesOf({ capacity: { nodeRoom } })))).error).toMatch(/5000 shapes/);
  const negative = { namespace: 'shop', report: bytesOf({ quotas: [{ name: 'q', hard: { pods: -1 } }] }) };
  expect((await session.ask({ quotas: { namespaces: [negative] } })).error).toMatch(/an amount below zero/);
  await expect(rogue.enroll({ cluster: 'x'.repeat(100_000) })).rejects.toThrow(
    'INVALID_ARGUMENT: cluster: must be no more',
  );

  const flood = Array.from({ length: 2000 }, () => session.ask(beating(MODEST)));
  await expect.poll(() => session.received.at(-1).reply?.error).toMatch(/^too many (surveys|heartbeats)/);
  const map = make.configMap('default', 'settings');
  await fleet.control.create(map, make.policy('p', map, make.on('good')));
  await copyOn(member, map).toBe('value');
  expect(session.received.length).toBeLessThan(flood.length / 4);
  expect((await fleet.metric('agent_refusals_total', 'cluster')).rogue).toBeGreaterThan(3);

  const outcomes = [];
  for (let count = 0; count < 40; count++) void rogue.open().ended.then((outcome) => outcomes.push(outcome));
  await expect.poll(() => outcomes).toContainEqual(expect.stringMatching(/^RESOURCE_EXHAUSTED: too many sessions/));
});

test('its certificate ends with its Cluster, and a later version or another authority is refused', async () => {
  const extensions = [{ name: 'basicConstraints', cA: true }];
  const made = await generate([{ name: 'commonName', value: 'Other' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions,
  });
  const foreign = { key: made.private, cert: made.cert };
  const clientCa = join(scratchDirectory(), 'ca.crt');
  writeFileSync(clientCa, foreign.cert);
  const fleet = await pullFleet('--client-ca', clientCa);
  const rogue = await rogueIn(fleet);
  expect(await rogue.open({ version: '99.0.0' }).ended).toMatch(
    /the agent is 99.0.0 .*upgrade the control plane first/,
  );
  const earlier = rogue.open({ version: '0.0.1' });
  await earlier.ask(beating(MODEST));
  const { metadata, status } = await fleet.control.get(make.cluster('rogue'));
  expect(status.agent.version).toBe('0.0.1');

  const identity = {
    cluster: 'rogue',
    uid: metadata.uid,
    enrollment: status.agent.enrollment,
    expiresAt: Date.now() + 600_000,
  };
  const cert = await agentAuthority(Authorities.of(foreign)).issue(identity, rogue.publicKey, Date.now());
  const forged = { ...rogue.access, clientCertificate: { ...rogue.access.clientCertificate, cert } };
  expect(await rogue.open({ version }, forged).ended).toMatch(/^UNAUTHENTICATED/);

  await fleet.run('unjoin', 'rogue', '--wait', '0', '--force');
  expect([await earlier.ended, earlier.received.at(-1).dismissal]).toEqual([
    'OK',
    'cluster "rogue" has left the fleet',
  ]);
  await fleet.invite('rogue');
  expect(await rogue.open().ended).toMatch(/^PERMISSION_DENIED: the control plane does not have the cluster/);
});
