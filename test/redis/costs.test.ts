// What workloads cost the store. These are counts, which do not depend on the machine.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@flotilla/store/testing';
import { expect, onTestFinished, test } from 'vitest';
import { apisIn, collectionPath, copiesOn } from '../support/api.ts';
import { atRest, FAST_PROBES } from '../support/at-rest.ts';
import { inParallel } from '../support/in-parallel.ts';
import { scrape, sumsBy } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { redisWith, scratchDirectory, started } from './rig.ts';

const [KB, MB] = [1e3, 1e6];
const SAMPLES = 7;
/** A survey would record the replicas, at a time that has nothing to do with the workload. */
const NO_SURVEYS = ['--cluster-status-update-frequency', '1h'];

/** Every lease is renewed every 2 s, whatever else happens. */
const LEASE_RENEWAL = /\*4\r\n\$4\r\nHSET\r\n\$\d+\r\n\{flotilla\}:leases\r\n(.*\r\n){4}/g;
/** Events and timelines are stored later, by a timer. */
const isDeferred = (change) => /^(events|timelinepages\.\S+) /.test(change);

const app = (index) => make.deployment('shop', `web-${index}`, 6, { cpu: '10m' });
const policy = make.policy('all', app(), make.evenly, {
  resourceSelectors: [app(), make.configMap()].map(({ apiVersion, kind }) => ({ apiVersion, kind })),
});
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function demo(...args) {
  const [{ url }, dataDir] = [await redisWith(), scratchDirectory()];
  const start = () => started(dataDir, ['--demo', '--redis', url, ...args]);
  const [flotilla, redis] = [await start(), await connect(url)];
  onTestFinished(() => redis.disconnect());
  const { control } = flotilla;
  await control.create(make.namespace('shop'), policy);
  const members = apisIn(`${dataDir}/members.kubeconfig`);
  await expect.poll(async () => Object.keys(await copiesOn(members, make.namespace('shop')))).toHaveLength(3);
  async function sumOf(...fields) {
    const info = await redis.info();
    return fields.reduce((sum, field) => sum + Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(info)[1]), 0);
  }
  return { flotilla, start, control, members, redis, sumOf };
}

/** The size of Redis's append-only file, without the renewals of leases. */
async function bytesAppended(redis) {
  const directory = join((await redis.config('GET', 'dir'))[1], 'appendonlydir');
  const file = readdirSync(directory).find((name) => name.endsWith('.incr.aof'));
  return readFileSync(join(directory, file), 'latin1').replace(LEASE_RENEWAL, '').length;
}

/** Each start gives a function for the traffic since then, without the meter's own. Only leases are read with HGETALL. */
function trafficMeter(redis) {
  let ownBytes = 0;
  async function read() {
    const info = await redis.info('stats', 'commandstats');
    const valueOf = (field) => Number(new RegExp(`^${field}(\\d+)`, 'm').exec(info)[1]);
    const bytes = valueOf('total_net_input_bytes:') + valueOf('total_net_output_bytes:') - ownBytes;
    ownBytes += info.length;
    return { bytes, leaseCalls: valueOf('cmdstat_hgetall:calls=') };
  }
  return async () => {
    const start = await read();
    return () =>
      read().then((now) => ({ bytes: now.bytes - start.bytes, leaseCalls: now.leaseCalls - start.leaseCalls }));
  };
}

/** The first object of this kind, after that revision, that passes the test. A poll would itself read from Redis. */
async function seen(control, like, { metadata: { resourceVersion } }, test) {
  const events = control.stream(`${collectionPath(like)}?watch=true&resourceVersion=${resourceVersion}`);
  for await (const { object } of events) if (test(object)) return object;
}

/** It ends with the last write that the Deployment leads to, which is its policy's count. */
async function deliver(control, index, labels) {
  const created = await control.create(make.withMetadata(app(index), { labels }));
  const ready = await seen(control, app(), created, ({ status }) => status?.readyReplicas === 6);
  await seen(control, policy, created, ({ status }) => status.heldTemplates === index);
  return [created, ready].map(({ metadata }) => metadata.resourceVersion);
}

/** Waits for the last Event and the last timeline entry of its delivery. Earlier ones are stored no later. */
async function recordsAreStored(control, { metadata: { namespace, name } }) {
  const itemsAt = (path) => expect.poll(async () => (await control.call('GET', path)).items);
  await itemsAt(`/api/v1/namespaces/${namespace}/events?fieldSelector=involvedObject.name=${name}`).toContainEqual(
    expect.objectContaining({ reason: 'AggregateStatusSucceed' }),
  );
  await itemsAt(`/admin/v1/timeline?kind=deployment&namespace=${namespace}&name=${name}`).toContainEqual(
    expect.objectContaining({ type: 'Placed' }),
  );
}

test('a Deployment on three members takes 8 commits until it is ready, and 35 KB in all', async () => {
  const { control, redis } = await demo(...NO_SURVEYS);
  const meter = trafficMeter(redis);
  const [commits, samples] = [[], []];
  for (const index of upTo(SAMPLES)) {
    const sinceStart = await meter();
    const [first, last] = await deliver(control, index);
    samples.push(await sinceStart());
    const logged = await redis.xrange('{flotilla}:commits', first, last);
    const changes = logged.map(([, fields]) => fields[fields.indexOf('changes') + 1].split('\n'));
    commits.push(changes.filter((ofCommit) => !ofCommit.every(isDeferred)).length);
  }
  expect(median(commits)).toBeLessThanOrEqual(8);

  // Leases are renewed whatever else happens, and a busy machine has more of that in each sample.
  await recordsAreStored(control, app(SAMPLES));
  const sinceRest = await meter();
  await expect.poll(async () => (await sinceRest()).leaseCalls, { interval: 2000 }).toBeGreaterThanOrEqual(20);
  const rest = await sinceRest();
  const bytes = samples.map((one) => one.bytes - (one.leaseCalls * rest.bytes) / rest.leaseCalls);
  expect(Math.min(...bytes)).toBeGreaterThan(0);
  expect(median(bytes)).toBeLessThanOrEqual(35 * KB);
});

test("one member's change of status adds 6 KB to Redis's file, which has all that is stored and logged", async () => {
  // The status is changed by scaling a copy, which the template would follow.
  const { control, members, redis } = await demo(...NO_SURVEYS, '--replicas-syncer=false');
  for (const index of upTo(SAMPLES)) {
    await deliver(control, index, { 'resourcetemplate.karmada.io/retain-replicas': 'true' });
  }
  await recordsAreStored(control, app(SAMPLES));
  const bytes = [];
  for (const index of upTo(SAMPLES)) {
    const [template, before] = [await control.get(app(index)), await bytesAppended(redis)];
    await members.member1.patch(app(index), { spec: { replicas: 1 } });
    const hasFollowed = ({ metadata, status }) => metadata.uid === template.metadata.uid && status.readyReplicas === 5;
    await seen(control, app(), template, hasFollowed);
    bytes.push((await bytesAppended(redis)) - before);
  }
  expect(Math.min(...bytes)).toBeGreaterThan(0);
  expect(median(bytes)).toBeLessThanOrEqual(6 * KB);
});

test('100 ConfigMaps of 900 KB on three members take 260 MB', { timeout: 240_000 }, async () => {
  const { control, sumOf } = await demo();
  for (const index of upTo(100)) {
    const text = randomBytes(450 * KB).toString('hex');
    const created = await control.create(make.configMap('shop', `large-${index}`, { text }));
    const isApplied = (binding) => make.conditionIn(binding, 'FullyApplied')?.status === 'True';
    await seen(control, make.bindingOf(created), created, isApplied);
  }
  expect(await sumOf('used_memory')).toBeLessThanOrEqual(260 * MB);
});

test("no claim fails while its policy's count moves, and a restart renders nothing", async () => {
  const { flotilla, start, control } = await demo(...FAST_PROBES);
  await inParallel(100, (index) => control.create(app(index + 1)));
  await atRest(control);
  expect((await control.get(policy)).status.heldTemplates).toBe(100);
  const { samples } = await scrape(control);
  const claims = samples.filter(({ labels }) => labels.controller === 'claims');
  expect(Object.keys(sumsBy('result', 'flotilla_reconciles_total', { samples: claims }))).toEqual(['done']);

  const rendered = async (api) =>
    (await scrape(api)).samples.find(({ name }) => name === 'flotilla_works_rendered_total').value;
  expect(await rendered(control)).toBeGreaterThanOrEqual(300);
  await flotilla.stop();
  const restarted = await start();
  await atRest(restarted.control);
  expect(await rendered(restarted.control)).toBe(0);
});
