import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import {
  apps,
  expectOnlyAnEditArrives,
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

async function run(...args) {
  const command = flotilla(args);
  return [await command.exit, command.output().trim()];
}
const succeeded = (text) => [0, expect.stringMatching(text)];
const failed = (text) => [1, expect.stringContaining(text)];

const KINDS = [apps[0], make.bindingOf(apps[0]), make.works, make.namespace(), make.joining('member', {})[0]];
const stateIn = (control) => Promise.all(KINDS.map((like) => control.list(like)));

test('a backup is restored in another directory with the same objects, and no write to a member', async () => {
  const { flotilla: first, control, member } = await fleetOn();
  const target = scratchDirectory();
  const file = join(target, 'fleet.backup');
  const [state, writes] = [await stateIn(control), await member.writes()];
  expect(await run('backup', file, '--data-dir', first.dataDir)).toEqual(succeeded(/^Saved \d+ objects/));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const text = gunzipSync(readFileSync(file)).toString();
  expect(text).toContain(state[0][0].metadata.uid);
  expect(text).not.toContain(btoa(member.token));
  expect(await run('restore', file, '--data-dir', first.dataDir)).toEqual(failed('the store is not empty'));
  await first.stop();

  const restore = (...args) => run('restore', ...args, '--data-dir', target);
  const [otherKey, cutShort] = [join(target, 'other.keys'), join(target, 'cut')];
  writeFileSync(otherKey, 'ab'.repeat(32));
  writeFileSync(cutShort, readFileSync(file).subarray(0, 500));
  expect(await restore(file)).toEqual(failed(`the backup needs its key, and there is no ${target}/credentials/`));
  expect(await restore(file, '--encryption-key-file', otherKey)).toEqual(
    failed(`${otherKey} does not open the backup`),
  );
  expect(await restore(cutShort)).toEqual([1, `error: ${cutShort} is damaged: unexpected end of file`]);
  expect(existsSync(join(target, 'redis'))).toBe(false);

  cpSync(join(first.dataDir, 'credentials'), join(target, 'credentials'), { recursive: true });
  expect(await restore(file)).toEqual(succeeded(/^Restored \d+ objects, as they were at 2/));
  const second = await started(target);
  await expectWorksReconciled(second.control);
  expect(await stateIn(second.control)).toEqual(state);
  await expectOnlyAnEditArrives({ control: second.control, member }, writes);
});

test('a store that was emptied is restored under running services, and what came after the backup is not removed', async () => {
  const { url, servers } = await redisWith();
  const fleet = await fleetOn('--redis', url);
  const { control, member } = fleet;
  const { dataDir } = fleet.flotilla;
  const args = [join(dataDir, 'fleet.backup'), '--redis', url, '--data-dir', dataDir];
  const state = await stateIn(control);
  expect(await run('backup', ...args)).toEqual(succeeded('Saved'));
  const later = make.deployment('shop', 'later', 1);
  await control.create(later);
  await expect.poll(async () => (await control.get(later)).status?.readyReplicas).toBe(1);
  const writes = await member.writes();

  await servers[0].call('FLUSHALL');
  await expect.poll(() => control.get(make.namespace('default'))).toBeDefined();
  const event = { apiVersion: 'v1', kind: 'Event', metadata: { namespace: 'default', name: 'late' } };
  await control.create({ ...event, involvedObject: make.referenceTo(make.cluster('member')) });
  const [lastEvent, reconciled] = [await openWatch(control), await worksReconciled(control)];
  await control.call('DELETE', '/api/v1/namespaces/default/configmaps');
  await expect.poll(() => servers[0].call('HLEN', '{flotilla}:data:timelinepages.flotilla.dev')).toBeGreaterThan(0);
  expect(await run('restore', ...args)).toEqual(succeeded('Restored'));

  expect(await lastEvent()).toMatchObject({ type: 'ERROR', object: { code: 410 } });
  await expectWorksReconciled(control, reconciled);
  expect(await stateIn(control)).toEqual(state);
  await expectOnlyAnEditArrives(fleet, writes);
  expect((await member.get(later)).spec.replicas).toBe(1);
});

test('a backup of the wrong place fails, and leaves the earlier file as it was', async () => {
  const [{ url }, directory] = [await redisWith(), scratchDirectory()];
  const file = join(directory, 'fleet.backup');
  writeFileSync(file, 'earlier');
  expect(await run('backup', file, '--data-dir', directory)).toEqual(
    failed('has no Redis: pass --data-dir, or --redis'),
  );
  expect(await run('backup', file, '--redis', url)).toEqual([1, 'error: Redis has nothing under "flotilla"']);
  expect(readFileSync(file, 'utf8')).toBe('earlier');
});
