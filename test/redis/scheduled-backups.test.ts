import { cpSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectFound } from '../monitoring/rig.ts';
import { apisIn } from '../support/api.ts';
import { flotilla } from '../support/flotilla.ts';
import { scrape } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { redisWith, scratchDirectory, started } from './rig.ts';

vi.setConfig({ testTimeout: 180_000 });

const backupsIn = (directory) => readdirSync(directory).filter((name) => name.endsWith('.backup'));
const valueOf = async (control, metric) =>
  (await scrape(control)).samples.find(({ name }) => name === `flotilla_backup_${metric}`)?.value;

test('what `up` saves on its schedule restores the control plane', async () => {
  const [dataDir, directory, target] = [scratchDirectory(), scratchDirectory(), scratchDirectory()];
  const first = await started(dataDir, ['--backup-dir', directory, '--backup-interval', '2s', '--backup-keep', 1]);
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: 'default', name: 'key' } };
  const stored = await first.control.create({ ...secret, data: { key: btoa('value') } });
  const writtenAt = Date.now() / 1000;
  await expect
    .poll(() => valueOf(first.control, 'last_success_timestamp_seconds'), { interval: 200, timeout: 90_000 })
    .toBeGreaterThan(writtenAt);
  await first.stop();
  expect(readdirSync(directory)).toEqual(backupsIn(directory));
  const file = join(directory, backupsIn(directory).at(-1));
  expect(statSync(file).mode & 0o777).toBe(0o600);

  cpSync(join(dataDir, 'credentials'), join(target, 'credentials'), { recursive: true });
  expect(await flotilla(['restore', file, '--data-dir', target]).exit).toBe(0);
  expect(await (await started(target)).control.get(secret)).toEqual(stored);
});

test('beside services, a directory that cannot be written and a missing process show in the doctor and the metrics', async () => {
  const [{ url }, dataDir] = [await redisWith({ password: 'secret' }), scratchDirectory()];
  const [directory, passwordFile] = [join(dataDir, 'backups'), join(dataDir, 'password')];
  writeFileSync(passwordFile, 'secret');
  function start(...args) {
    const running = flotilla([...args, '--redis', url.replace(/\/\/.*@/, '//'), '--redis-password-file', passwordFile]);
    onTestFinished(() => running.stop());
    return running;
  }
  await start('serve', 'api', '--expect-backups', '--port', 0, '--data-dir', dataDir).printed(/"ready"/);
  const control = apisIn(join(dataDir, 'kubeconfig')).flotilla;
  expect(await control.get(make.namespace('default'))).toBeDefined();
  const notRunning = 'backups Failed BackupsNotRunning';
  await expectFound({ control }).toContain(notRunning);
  expect(await valueOf(control, 'healthy')).toBe(0);

  writeFileSync(directory, 'in the way');
  const backups = start('schedule-backups', '--backup-dir', directory, '--backup-interval', '3s');
  await backups.printed(/EEXIST.*the scheduled backup failed/);
  await expectFound({ control }, 'messages').toContainEqual(expect.stringMatching(/^The last backup failed: EEXIST/));
  expect(await valueOf(control, 'healthy')).toBe(0);

  renameSync(directory, `${directory}.moved`);
  await backups.printed(/saved a backup/);
  await expect.poll(() => valueOf(control, 'healthy'), { interval: 200 }).toBe(1);
  expect(await valueOf(control, 'size_bytes')).toBeGreaterThan(0);

  rmSync(passwordFile);
  await backups.printed(/cannot read .*password: there is no such file/);
  expect(await backups.stop()).toBe(0);
  expect(readdirSync(directory)).toEqual(backupsIn(directory));
  await expectFound({ control }).toContain(notRunning);
});
