import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test, vi } from 'vitest';
import { collectionPath } from '../support/api.ts';
import * as make from '../support/objects.ts';
import {
  apps,
  expectOnlyAnEditArrives,
  expectReady,
  expectWorksReconciled,
  fleetOn,
  openWatch,
  redisWith,
  scratchDirectory,
  started,
  worksReconciled,
} from './rig.ts';

// Each starts a control plane or two, which is slow on a busy machine.
vi.setConfig({ testTimeout: 120_000 });

const GONE = { type: 'ERROR', object: { code: 410 } };
const revisionOf = ({ metadata }) => Number(metadata.resourceVersion);

function tryToWrite({ raw }, name = make.uniqueName()) {
  const map = make.configMap('default', name);
  return raw('POST', collectionPath(map), JSON.stringify(map));
}

async function expectRefusals(control, why) {
  const refusal = { code: 503, text: expect.stringMatching(why) };
  await expect.poll(() => control.raw('GET', '/readyz')).toMatchObject(refusal);
  await expect.poll(() => tryToWrite(control)).toMatchObject({ ...refusal, headers: { 'retry-after': '1' } });
  // Once the outage is known, a write does not wait out the 5 s that a command may take.
  expect(await tryToWrite(control)).toMatchObject({ code: 503, text: expect.not.stringMatching(/timed out|timeout/i) });
  expect((await control.raw('GET', '/livez')).code).toBe(200);
}

test('while Redis is read-only, hung or down, writes are refused and members left alone, and then work goes on', async () => {
  const { url, servers } = await redisWith();
  const [redis] = servers;
  const fleet = await fleetOn('--redis', url);
  const { flotilla, control, member } = fleet;
  async function through(outage) {
    const writes = await member.writes();
    await outage();
    await expectReady(control);
    await expectOnlyAnEditArrives(fleet, writes);
  }

  const nowhere = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void nowhere.close());
  await once(nowhere, 'listening');
  await through(async () => {
    const reconciled = await worksReconciled(control);
    await redis.call('REPLICAOF', '127.0.0.1', nowhere.address().port);
    await expectRefusals(control, /READONLY/);
    await redis.call('REPLICAOF', 'NO', 'ONE');
    // The new epoch ends every lease. An edit that went out before the executor knew would be fenced, and sent again.
    await expectWorksReconciled(control, reconciled);
  });

  const failedRenewals = () => flotilla.output().match(/"service":"executor".*cannot renew leases/g)?.length ?? 0;
  await through(async () => {
    const [before, reconciled] = [failedRenewals(), await worksReconciled(control)];
    await redis.kill('SIGSTOP');
    await expectRefusals(control, /not reachable/);
    // Only a command that was never sent is refused in these words, so this write has not waited for Redis.
    expect(await tryToWrite(control)).toMatchObject({ code: 503, text: expect.stringMatching(/not reachable/) });
    await redis.kill();
    await expectRefusals(control, /not reachable/);
    // The hang and these outlast the executor's leases, so it lets go of the member.
    await expect.poll(failedRenewals).toBeGreaterThanOrEqual(before + 4);
    await redis.start();
    await expectWorksReconciled(control, reconciled);
  });
  expect(await flotilla.stop()).toBe(0);
});

test('a failover that loses writes ends watches, reuses no revision and removes nothing from a member', async () => {
  const redis = await redisWith({ replicas: 1, sentinels: 1 });
  const [primary, replica] = redis.servers;
  const fleet = await fleetOn('--redis', redis.url);
  const { control, member } = fleet;
  const offsetOf = async (server) => Number(/master_repl_offset:(\d+)/.exec(await server.call('INFO'))[1]);
  const offset = await offsetOf(primary);
  await expect.poll(() => offsetOf(replica)).toBeGreaterThanOrEqual(offset);
  await replica.kill('SIGTERM');

  const lost = make.deployment('shop', 'lost', 1);
  await control.create(lost);
  await expect.poll(async () => (await control.get(lost)).status?.readyReplicas).toBe(1);
  const lastEvent = await openWatch(control);
  const newest = revisionOf(await control.create(make.configMap('shop', 'newest')));
  const [copy, writes, reconciled] = [await member.get(lost), await member.writes(), await worksReconciled(control)];
  await primary.kill();
  await replica.start();

  await expect.poll(() => control.get(lost)).toBeUndefined();
  await expectReady(control);
  expect(await lastEvent()).toMatchObject(GONE);
  expect(await control.watch(lost, `resourceVersion=${newest}`, 1)).toMatchObject([GONE]);
  expect(revisionOf(await control.create(make.configMap('shop', 'newest')))).toBeGreaterThan(newest);
  await expectWorksReconciled(control, reconciled);
  await expectOnlyAnEditArrives(fleet, writes);
  expect(await member.get(lost)).toEqual(copy);

  // The copy is still this control plane's, so the same template takes it back.
  await control.create(make.deployment('shop', 'lost', 4));
  await expect
    .poll(() => member.get(lost))
    .toMatchObject({ metadata: { uid: copy.metadata.uid }, spec: { replicas: 4 } });
});

test('a store that is emptied under running services is a new control plane, which leaves the copies alone', async () => {
  const { url, servers } = await redisWith();
  const { control, member } = await fleetOn('--redis', url);
  const lastEvent = await openWatch(control);
  const newest = revisionOf(await control.create(make.configMap('shop', 'newest')));
  const [identity, copies] = [await control.get(make.namespace('kube-system')), await member.list(apps[0])];
  await servers[0].call('FLUSHALL');

  expect(await lastEvent()).toMatchObject(GONE);
  for (const name of ['kube-system', 'karmada-cluster']) {
    await expect.poll(() => control.get(make.namespace(name))).toBeDefined();
  }
  const remade = await control.get(make.namespace('kube-system'));
  expect(remade.metadata.uid).not.toBe(identity.metadata.uid);
  expect(revisionOf(remade)).toBeGreaterThan(newest);

  const policy = make.policy('all', make.deployment('shop'), {});
  await control.create(...make.joining('member', member), make.namespace('shop'), policy, apps[0], apps[1]);
  const applied = async (app) => (await control.get(make.bindingOf(app)))?.status?.aggregatedStatus?.[0];
  await expect.poll(async () => (await applied(apps[1]))?.appliedMessage).toContain('already exists in the cluster');
  await control.remove(apps[1]);
  await expect.poll(async () => (await control.list(make.works)).length).toBe(2);
  expect(await member.list(apps[0])).toEqual(copies);

  await control.patch(policy, { spec: { conflictResolution: 'Overwrite' } });
  await expect.poll(() => applied(apps[0])).toMatchObject({ applied: true });
  expect((await member.get(apps[0])).metadata.uid).toBe(copies[0].metadata.uid);
});

test('passwords and certificates come from files, and a write that no replica confirms gets 504', async () => {
  const redis = await redisWith({
    replicas: 1,
    sentinels: 1,
    tls: true,
    password: 'secret',
    downAfterMilliseconds: 30_000,
  });
  const client = await generate([{ name: 'commonName', value: 'flotilla' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    ca: redis.authority,
    extensions: [{ name: 'extKeyUsage', clientAuth: true }],
  });
  await expect.poll(() => redis.servers[0].call('WAIT', 1, 100)).toBe(1);
  // Those that are connected stay so.
  await redis.servers[0].call('CONFIG', 'SET', 'tls-auth-clients', 'yes');
  const directory = scratchDirectory();
  const files = { password: 'secret\r\n', 'sentinel-password': 'secret\n', cert: client.cert, key: client.private };
  const flags = Object.entries(files).flatMap(([name, text]) => {
    writeFileSync(join(directory, name), text);
    return [`--redis-${name}-file`, join(directory, name)];
  });
  const url = `rediss+sentinel://127.0.0.1:${redis.sentinels[0].port}/main`;
  const { control } = await started(directory, [
    '--redis',
    url,
    '--redis-ca-file',
    redis.caFile,
    '--redis-wait-replicas',
    1,
    ...flags,
  ]);
  expect((await tryToWrite(control)).code).toBe(201);

  await redis.servers[1].kill('SIGSTOP');
  expect(await tryToWrite(control)).toMatchObject({ code: 504, text: expect.stringContaining('may yet be lost') });
  await redis.servers[1].kill();
  await expectRefusals(control, /0 replicas online/);
});
