// A control plane whose Redis is full, slow or short of rights. Its user has the documented ACL and no more.
import { execFile, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findRedisProgram } from '@flotilla/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copyOn, everywhere, newMember, pullFleet } from '../agents/rig.ts';
import { collectionPath } from '../support/api.ts';
import { flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { relayTo } from '../support/relay.ts';
import { expectReady, leastUserOn, redisWith, scratchDirectory, started } from './rig.ts';

vi.setConfig({ testTimeout: 180_000 });

const readiness = ({ raw }) => expect.poll(() => raw('GET', '/readyz').then(({ code, text }) => `${code} ${text}`));

function tryToWrite({ raw }) {
  const map = make.configMap('default', make.uniqueName());
  return raw('POST', collectionPath(map), JSON.stringify(map));
}

test('a Redis that fills up is warned of, and deletions then reach Push and Pull members and make room', async () => {
  const [redis] = (await redisWith()).servers;
  const fleet = await pullFleet('--redis', await leastUserOn(redis));
  const { control } = fleet;
  const [pushed, { member: pulled }] = [await newMember(), await fleet.add('edge')];
  const maps = ['a', 'b', 'c', 'd'].map((name) =>
    make.configMap('shop', name, { key: 'value', bulk: randomBytes(600_000).toString('base64') }),
  );
  const policy = { ...everywhere(maps[0]), metadata: { namespace: 'shop', name: 'all' } };
  await control.create(...make.joining('east', pushed), make.namespace('shop'), policy, ...maps);
  for (const member of [pushed, pulled]) for (const map of maps) await copyOn(member, map).toBe('value');

  // New connections have small buffers, so what is left is the data.
  await redis.call('CLIENT', 'KILL', 'USER', 'flotilla');
  await expectReady(control);
  const used = Number(/used_memory:(\d+)/.exec(await redis.call('INFO', 'memory'))[1]);
  await redis.call('CONFIG', 'SET', 'maxmemory', Math.round(used * 1.1));
  await readiness(control).toMatch(/^200 ok\nwarning: Redis uses \d+% of its maxmemory/);
  expect((await fleet.run('status'))[1]).toMatch(/^Redis .* maxmemory/);

  // So full that no deletion can help, and every step of one is taken beyond the limit.
  await redis.call('CONFIG', 'SET', 'maxmemory', 1);
  expect(await tryToWrite(control)).toMatchObject({ code: 503, text: expect.stringContaining('Redis is full') });
  await readiness(control).toMatch(/^200 ok\nwarning: Redis has reached its maxmemory/);
  await control.remove(maps[0]);
  for (const member of [pushed, pulled]) await copyOn(member, maps[0]).toBeUndefined();
  await control.remove(make.namespace('shop'));
  await expect.poll(() => control.get(make.namespace('shop'))).toBeUndefined();
  await expect.poll(() => control.list(make.works)).toEqual([]);
  for (const member of [pushed, pulled]) for (const map of maps) await copyOn(member, map).toBeUndefined();

  await redis.call('CONFIG', 'SET', 'maxmemory', used - 500_000);
  await readiness(control).toBe('200 ok');
  expect((await tryToWrite(control)).code).toBe(201);
  const refused = (await redis.call('ACL', 'LOG')).map((entry) => entry[entry.indexOf('object') + 1]);
  expect(refused.filter((command) => !/^(client|config)\b/.test(command))).toEqual([]);
});

test('a dump ends no watch, a slow Redis is not ready and says so, and a missing right is named', async () => {
  const [redis] = (await redisWith()).servers;
  const link = await relayTo([redis.port], { canDelay: true });
  onTestFinished(link.stop);
  const url = (await leastUserOn(redis)).replace(/[\d.]+:\d+$/, link.address);
  const dataDir = scratchDirectory();
  const { control, run, stop } = await started(dataDir, ['--redis', url]);

  const idOf = async () => /master_replid:(\w+)/.exec(await redis.call('INFO', 'replication'))[1];
  const [id, { metadata }] = [await idOf(), await control.create(make.configMap('default', 'before'))];
  const cli = findRedisProgram().replace('server', 'cli');
  await promisify(execFile)(cli, ['-p', redis.port, '--rdb', join(dataDir, 'dump.rdb')]);
  expect(await idOf()).not.toBe(id);
  const after = await control.create(make.configMap('default', 'after'));
  expect(await control.watch(after, `resourceVersion=${metadata.resourceVersion}`, 1)).toMatchObject([
    { type: 'ADDED', object: { metadata: { name: 'after' } } },
  ]);

  link.delay(2000);
  await readiness(control).toMatch(/^503 Redis is too slow: a round trip takes \d\.\d s/);
  await expect.poll(async () => (await run('doctor'))[1]).toContain('Redis is too slow');
  link.delay(0);
  await readiness(control).toBe('200 ok');

  await redis.call('ACL', 'SETUSER', 'flotilla', '-xread', '-zrem');
  const lack = "Redis's ACL for this user lacks +xread +zrem (NOPERM)";
  await readiness(control).toBe(`503 ${lack}`);
  await stop();
  const again = flotilla(['up', '--data-dir', dataDir, '--redis', url, '--port', 0, '--grpc-port', 0]);
  expect([await again.exit, again.output()]).toEqual([1, expect.stringContaining(lack)]);
});

test('a full disk under the private Redis is foreseen and named, and nothing is lost', async ({ skip }) => {
  const dataDir = scratchDirectory();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', dataDir]).status !== 0) skip('it cannot mount');
  onTestFinished(() => void spawnSync('umount', ['--lazy', dataDir]));
  const { control } = await started(dataDir, []);
  const kept = await control.create(make.configMap('default', 'kept'));

  writeFileSync(join(dataDir, 'most'), Buffer.alloc(13 << 20));
  await readiness(control).toMatch(/^200 ok\nwarning: The disk of \S+ has \S+ MiB left/);
  expect(() => writeFileSync(join(dataDir, 'rest'), Buffer.alloc(4 << 20))).toThrow('ENOSPC');
  const full = `Redis cannot run, because the disk of ${dataDir}/redis is full`;
  await expect.poll(() => tryToWrite(control)).toMatchObject({ code: 503, text: expect.stringContaining(full) });
  await readiness(control).toContain(`503 ${full}`);

  for (const name of ['most', 'rest']) rmSync(join(dataDir, name));
  await readiness(control).toBe('200 ok');
  expect(await control.get(kept)).toEqual(kept);
});
