import { expect, onTestFinished, test, vi } from 'vitest';
import { atRest, FAST_PROBES, PROBE_INTERVAL_MS, reconcilesOf, revisionOf } from '../support/at-rest.ts';
import { byId, everythingIn } from '../support/discovery.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';
import { frontOf } from '../support/proxies.ts';

/** Enough that one more request or reconcile for each stands out. */
const APPS = 12;
/** Six namespaces, the Cluster, its Secret and the policy. */
const OTHER_OBJECTS = 9;

async function setUp() {
  const [directory, member] = [temporaryDirectory(), await simulatedMember()];
  onTestFinished(() => member.stop().then(directory.remove));
  const front = await frontOf(member);
  async function start() {
    const flotilla = await up(directory.path, FAST_PROBES);
    onTestFinished(() => flotilla.stop());
    return flotilla;
  }
  const flotilla = await start();
  const apps = Array.from({ length: APPS }, (_, index) => make.deployment('shop', `app-${index}`, 2));
  await flotilla.control.create(
    ...make.joining('member', front),
    make.namespace('shop'),
    make.policy('all', make.deployment('shop'), {}),
    ...apps,
  );
  await expect
    .poll(async () => (await flotilla.control.list(apps[0])).map(({ status }) => status?.readyReplicas))
    .toEqual(apps.map(() => 2));
  return { flotilla, member, front, apps, start };
}

function tally(items) {
  const counts = {};
  for (const item of items) counts[item] = (counts[item] ?? 0) + 1;
  return counts;
}

/** With resource versions, and with Events. */
const stateOf = async ({ control }) => byId(await everythingIn(control));

/** `GET /path?watch=true` is `WATCH /path`. */
const withoutQuery = (line) => (line.includes('watch=true') ? line.replace('GET', 'WATCH') : line).split('?')[0];

/** The first, one when the nodes have been listed, and one in each interval. */
const probesDueIn = (connectedMs) => 2 + connectedMs / PROBE_INTERVAL_MS;

function expectOnlyReadsOnce(requests, probes, connectedMs) {
  const { 'GET /readyz': health, 'GET /api': core, 'GET /apis': groups, ...others } = tally(requests.map(withoutQuery));
  // One more probe may be under way.
  expect(Math.max(core, groups)).toBeLessThanOrEqual(probes + 1);
  // Health is also asked for in each interval of a slow survey, and those count as one probe.
  expect(health).toBeLessThanOrEqual(probesDueIn(connectedMs) + 1);
  const followed = [
    '/api/v1/namespaces',
    '/api/v1/nodes',
    '/api/v1/pods',
    '/api/v1/resourcequotas',
    '/apis/apps/v1/deployments',
  ];
  expect(others).toEqual(tally(['GET /version', ...followed.flatMap((path) => [`GET ${path}`, `WATCH ${path}`])]));
}

function expectOneSweep({ clusters: probes, 'works/member': deliveries, ...others }, connectedMs) {
  expect(probes).toBeLessThanOrEqual(probesDueIn(connectedMs));
  // Each app's Work and the namespace's: in the sweep, and when the member's copies have been listed.
  expect(deliveries).toBeLessThanOrEqual(2 * (APPS + 1));
  expect(Object.entries(others).filter(([, count]) => count > APPS + OTHER_OBJECTS)).toEqual([]);
}

test.each([
  ['SIGTERM', { redisStays: false }],
  ['SIGKILL', { redisStays: true }],
])('a restart after %s writes only leases, and checks each object once', async (signal, { redisStays }) => {
  const { flotilla, front, start } = await setUp();
  await atRest(flotilla.control);
  const [state, revision] = [await stateOf(flotilla), await revisionOf(flotilla.control)];
  await flotilla.stop(signal);
  await expect.poll(() => front.pending.size).toBe(0);
  front.requests.length = 0;
  let connectedAt;
  front.stalls = () => void (connectedAt ??= Date.now());

  const restarted = await start();
  await atRest(restarted.control);
  const requests = [...front.requests];
  const reconciles = await reconcilesOf(restarted.control);
  const connectedMs = Date.now() - connectedAt;
  expectOneSweep(reconciles, connectedMs);
  expectOnlyReadsOnce(requests, reconciles.clusters, connectedMs);
  expect(await stateOf(restarted)).toEqual(state);
  // This covers what the API does not serve. The revision jumps when Redis restarts.
  if (redisStays) expect(await revisionOf(restarted.control)).toBe(revision);
});

test('after kill -9 of the process and of Redis, all that was acknowledged is there and nothing is rewritten', async () => {
  const { flotilla, member, start } = await setUp();
  await atRest(flotilla.control);
  const [state, writes] = [await stateOf(flotilla), await member.writes()];

  const acknowledged = [];
  const writers = Array.from({ length: 8 }, async () => {
    for (;;) acknowledged.push(await flotilla.control.create(make.configMap('shop', make.uniqueName())));
  });
  const interrupted = Promise.allSettled(writers);
  await expect.poll(() => acknowledged.length).toBeGreaterThan(100);
  process.kill(flotilla.redisPid(), 'SIGKILL');
  await Promise.all([flotilla.stop('SIGKILL'), interrupted]);

  const restarted = await start();
  expect(await restarted.control.list(acknowledged[0])).toEqual(expect.arrayContaining(acknowledged));
  await atRest(restarted.control);
  expect(await member.writes()).toBe(writes);
  const others = (await everythingIn(restarted.control)).filter(({ kind }) => kind !== 'ConfigMap');
  expect(byId(others)).toEqual(state);
});

test('after kill -9 of the process alone, the Redis that it left is taken over, and stopped at the end', async () => {
  const { flotilla, member, apps, start } = await setUp();
  const redisPid = flotilla.redisPid();
  await flotilla.stop('SIGKILL');

  const restarted = await start();
  expect(restarted.redisPid()).toBe(redisPid);
  expect(await restarted.schedule({ binding: make.bindingOf(apps[0]) })).toMatchObject({ reason: 'Success' });
  await restarted.control.patch(apps[0], { spec: { replicas: 5 } });
  await expect.poll(async () => (await member.get(apps[0])).spec.replicas).toBe(5);
  expect(await restarted.stop()).toBe(0);
  await vi.waitFor(() => expect(restarted.redisPid).toThrow('ENOENT'), 30_000);
});

test('after kill -9 of Redis alone, it is started again and work goes on', async () => {
  const { flotilla, member, apps } = await setUp();
  process.kill(flotilla.redisPid(), 'SIGKILL');
  await expect.poll(() => flotilla.control.patch(apps[0], { spec: { replicas: 5 } })).toBeDefined();
  await expect.poll(async () => (await member.get(apps[0])).spec.replicas).toBe(5);
});

test("a Lazy policy's edit still waits after a restart", async () => {
  const { flotilla, member, start } = await setUp();
  const map = make.configMap('shop', 'settings');
  const lazy = make.policy('lazy', map, make.on('member'), { activationPreference: 'Lazy' });
  await flotilla.control.create(lazy, map);
  await expect.poll(() => member.get(map)).toBeDefined();
  await flotilla.control.patch(lazy, { spec: { placement: make.on('elsewhere') } });
  await flotilla.stop();

  const restarted = await start();
  const { control } = restarted;
  await expect.poll(async () => (await control.get(lazy)).status?.observedGeneration).toBe(2);
  await expect
    .poll(async () => (await control.get(map)).metadata.annotations)
    .toHaveProperty(['flotilla.dev/awaiting-edit']);
  expect((await control.get(make.bindingOf(map))).spec.placement).toEqual(make.on('member'));
  await control.patch(map, { data: { key: 'edited' } });
  await expect.poll(() => member.get(map)).toBeUndefined();
});
