// The values of the label `result`. They show only when something goes wrong, so the recorded list lacks them.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { COMMAND, temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import { scrape } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { frontOf } from '../support/proxies.ts';

test('a reconcile counts as done, conflict, error or stopped', async () => {
  const [directory, member] = [temporaryDirectory(), await simulatedMember()];
  onTestFinished(() => member.stop().then(directory.remove));
  const front = await frontOf(member);
  const { control, stop } = await up(directory.path);
  onTestFinished(() => stop());
  const results = () =>
    expect.poll(async () =>
      (await scrape(control)).samples
        .filter(({ name, labels }) => name === 'flotilla_reconciles_total' && labels.controller === 'works/member')
        .map(({ labels }) => labels.result),
    );
  const isWrite = (line) => !line.startsWith('GET');

  const [secret, cluster] = make.joining('member', front);
  const map = make.configMap('shop', 'settings');
  await control.create(secret, cluster, make.namespace('shop'), make.policy('settings', map, {}), map);
  await expect.poll(() => member.get(map)).toBeDefined();
  await results().toContain('done');

  front.refuses = (line) => isWrite(line) && 409;
  await control.patch(map, { data: { key: 'edited' } });
  await results().toContain('conflict');

  front.refuses = (line) => isWrite(line) && 500;
  await results().toContain('error');

  const stalled = [];
  front.stalls = (line) => isWrite(line) && stalled.push(line);
  await expect.poll(() => stalled).not.toEqual([]);
  // New credentials end the connection, and the reconciles that use it.
  await control.patch(secret, { stringData: { token: 'another' } });
  await results().toContain('stopped');
});

// It takes a lease that ends between two steps of the loop, which cannot be arranged from outside.
test('the build still has the result not_held', () => {
  const dist = dirname(COMMAND);
  const bundles = readdirSync(dist).filter((file) => file.endsWith('.mjs'));
  expect(bundles.filter((file) => /["']not_held["']/.test(readFileSync(join(dist, file), 'utf8')))).not.toEqual([]);
});
