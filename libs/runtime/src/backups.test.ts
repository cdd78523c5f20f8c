import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Tasks } from '@flotilla/base';
import { manualEnvironment } from '@flotilla/base/testing';
import { MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backupReportsIn, scheduleBackups } from './backups.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];

function rig() {
  const directory = mkdtempSync(join(tmpdir(), 'flotilla-backups-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const { clock, newUid } = manualEnvironment();
  const [store, log] = [new MemoryStore(clock), { info: vi.fn(), warn: vi.fn(), error: vi.fn() }];
  const state = { uid: 'first', take: (output) => pipeline(['whole'], output) };
  const objects = { store, get: () => Promise.resolve({ metadata: { uid: state.uid } }) };
  // Between passes it waits a minute at most, and only that wait is as long.
  let passes = 0;
  const counting = {
    now: () => clock.now(),
    after(milliseconds, callback) {
      if (milliseconds === MINUTE) passes++;
      return clock.after(milliseconds, callback);
    },
  };
  async function passAfter(act) {
    const before = passes;
    act();
    await expect.poll(() => passes, { interval: 1 }).toBeGreaterThan(before);
  }
  return {
    directory,
    state,
    log,
    async start() {
      const tasks = new Tasks(clock);
      onTestFinished(() => tasks.stop());
      const schedule = { directory, intervalMs: HOUR, keep: 2, take: (...args) => state.take(...args) };
      await passAfter(() => scheduleBackups({ clock: counting, log, newUid, objects, tasks }, schedule));
      return tasks;
    },
    wait: (milliseconds) => passAfter(() => clock.advance(milliseconds)),
    clock,
    files: () => readdirSync(directory).sort(),
    times: () =>
      readdirSync(directory).flatMap((name) => /^flotilla-20260101T(\d{4})00Z-\w+\.backup$/.exec(name)?.[1] ?? []),
    async report() {
      clock.advance(2000);
      return backupReportsIn(await store.leases())[0];
    },
  };
}

test('one is taken each interval, a restart adds none, and the newest are kept', async () => {
  const { start, wait, times } = rig();
  const first = await start();
  await wait(HOUR - MINUTE);
  await first.stop();
  await start();
  expect(times()).toEqual(['0000']);
  await wait(MINUTE);
  expect(times()).toEqual(['0000', '0100']);
  await wait(HOUR);
  expect(times()).toEqual(['0100', '0200']);
});

test('nothing is deleted but its own old and unfinished files', async () => {
  const { directory, start, wait, files } = rig();
  await start();
  const [own] = files();
  const [unfinished, asDirectory] = [`${own}.1.partial`, own.replace('2026', '2025')];
  const others = [
    'fleet.backup',
    'fleet.backup.1.partial',
    `${own}.keep`,
    own.replace('2026', '2099'),
    own.replace(/-\w{12}\./, '-000000000000.'),
  ];
  for (const name of [...others, unfinished]) writeFileSync(join(directory, name), '');
  mkdirSync(join(directory, asDirectory));
  await wait(HOUR);
  await wait(HOUR);
  expect(files()).toEqual([...others, asDirectory, own.replace('T00', 'T01'), own.replace('T00', 'T02')].sort());
});

test('a failure leaves no file, deletes none, is reported, and is tried again in a minute', async () => {
  const { directory, start, wait, files, state, log, report } = rig();
  await start();
  await wait(HOUR);
  const [before, working] = [files(), state.take];
  state.take = async (output) => {
    await pipeline(['half'], output);
    throw new Error('no space left on device');
  };
  for (let hours = 0; hours < 3; hours++) await wait(HOUR);
  expect(files()).toEqual(before);
  expect(before.map((name) => readFileSync(join(directory, name), 'utf8'))).toEqual(['whole', 'whole']);
  expect(log.error).toHaveBeenCalledWith({ directory, cause: 'no space left on device' }, expect.any(String));
  await expect.poll(report).toMatchObject({
    failure: 'no space left on device',
    newest: { takenAt: Date.parse('2026-01-01T01:00:00Z'), bytes: 5 },
  });

  state.take = working;
  await wait(MINUTE);
  expect(files()).toEqual([before[1], expect.stringContaining('T04')]);
  await expect.poll(async () => Object.keys(await report())).not.toContain('failure');
});

test('the backups of an emptied store do not push out those from before, even if it is emptied during one', async () => {
  const { start, wait, times, state } = rig();
  await start();
  await wait(HOUR);
  const working = state.take;
  state.take = (output) => {
    state.uid = 'second';
    return working(output);
  };
  for (let hours = 0; hours < 5; hours++) await wait(HOUR);
  expect(times()).toEqual(['0000', '0100', '0500', '0600']);
});

test('a backup that hangs is given up', async () => {
  const { start, wait, files, state, log, clock } = rig();
  await start();
  const before = files();
  await new Promise((begun) => {
    state.take = (_, signal) => new Promise((_, reject) => begun(signal.addEventListener('abort', reject)));
    clock.advance(HOUR);
  });
  await wait(30 * MINUTE);
  expect(log.error.mock.calls).toMatchObject([[{ cause: 'it was not done in 30 minutes' }, expect.any(String)]]);
  expect(files()).toEqual(before);
});
