import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { canary, everything, finished, migration, release, settings, startApp, web } from './app.ts';

const outage = { key: 'example.com/outage', effect: 'NoExecute' };

/** A daily window in Tokyo, for a minute, that opens in two minutes. */
function soon({ clock }) {
  const opening = new Date(clock.now() + 120_000 + 9 * 3_600_000);
  return {
    schedule: `${opening.getUTCMinutes()} ${opening.getUTCHours()} * * *`,
    duration: '1m',
    timeZone: 'Asia/Tokyo',
  };
}

describe.each([
  ['a release', (stages) => release(stages), release([])],
  ['a workload by itself', (stages) => make.rolloutPolicy('shop', web(1), ...stages), make.bindingOf(web(1))],
])('for %s', (_, policyOf, holder) => {
  async function staged(stagesFor) {
    const app = await startApp();
    await app.create(make.policy('web', web(1), {}), web(1));
    await app.ship(policyOf(stagesFor(app)));
    const rollout = async () => (await app.get(holder)).status.rollout;
    const resume = async () => {
      const annotations = { 'flotilla.dev/rollout-resumed': (await rollout()).haltedAt };
      await app.edit(holder, ({ metadata }) => (metadata.annotations = { ...metadata.annotations, ...annotations }));
    };
    return { ...app, rollout, resume, jobs: async () => (await app.list('Job')).map(({ metadata }) => metadata.name) };
  }

  test("a stage's Job runs there once it is healthy, must succeed, and runs again for a resume", async () => {
    const app = await staged(() => [canary({ job: { spec: migration.spec } })]);
    await app.ship(web('broken'));
    expect(await app.jobs()).toEqual([]);
    await app.ship(web(2));
    const [first] = await app.jobs();
    expect([await app.has(web(1)), await app.has(make.job('shop', first))]).toEqual(['a2 b1 c1', 'a1']);
    await app.reportJobs('a', finished('Failed'));
    expect(await app.rollout()).toMatchObject({ phase: 'Halted', message: `Stage canary: Job ${first} has failed` });
    await app.reportJobs('a');
    await app.resume();
    expect(await app.jobs()).toEqual([expect.not.stringContaining(first)]);
    await app.reportJobs('a', finished('Complete'));
    expect([await app.has(web(1)), await app.jobs()]).toEqual(['a2 b2 c2', []]);
  });

  test('a Job that does not end halts it at the deadline', async () => {
    const app = await staged(() => [canary({ job: { spec: migration.spec }, deadline: '20s' })]);
    await app.ship(web(2));
    await app.pass(20);
    expect((await app.rollout()).message).toMatch(/has not completed in 20s$/);
  });

  test("a stage's window holds a change, and no undo", async () => {
    const app = await staged((app) => [canary(), { name: 'rest', windows: [soon(app)] }]);
    await app.ship(web(2));
    expect([await app.has(web(1)), (await app.rollout()).phase]).toEqual(['a2 b1 c1', 'AwaitingWindow']);
    await app.pass(120);
    expect(await app.has(web(1))).toBe('a2 b2 c2');
    await app.pass(60);
    await app.ship(web(1));
    expect(await app.has(web(1))).toBe('a1 b1 c1');
  });

  test("a cluster's window holds it for that cluster alone", async () => {
    const app = await staged(() => [canary()]);
    await app.create(make.maintenanceWindow('night', ['b'], soon(app)));
    await app.ship(web(2));
    expect(await app.has(web(1))).toBe('a2 b1 c2');
    await app.remove(make.maintenanceWindow('night'));
    expect(await app.has(web(1))).toBe('a2 b2 c2');
  });
});

describe('with no rollout policy, a window', () => {
  test('holds an edit, and what the held copy needs, but not scaling', async () => {
    const app = await startApp();
    const [old, next] = [settings(1, 'old'), settings(2, 'next')];
    await app.create(everything(make.evenly), old, web(1, old), make.maintenanceWindow('night', ['b'], soon(app)));
    await app.apply(next, { ...web(2, next), spec: { ...web(2, next).spec, replicas: 9 } });
    await app.remove(old);
    await app.pass(10);
    await app.restart();
    expect([await app.state(old), await app.copies(web(1))]).toEqual(['a2 b1 c2 | b1', { a: 3, b: 3, c: 3 }]);
    expect(await app.waiting(web(1))).toMatch(/^On b it waits for the maintenance window that opens at \d{4}-/);
    await app.pass(110);
    expect(await app.state(old)).toBe('a2 b2 c2 | ');
  });

  test('does not hold a failover into the cluster', async () => {
    const app = await startApp();
    const policies = [make.policy('web', web(1), make.inOrder('a', 'b')), make.policy('settings', settings(1), {})];
    await app.create(...policies, settings(1), web(1), make.maintenanceWindow('night', ['b'], soon(app)));
    await app.apply(settings(2));
    await app.taint('a', outage);
    await app.pass(4);
    expect(await app.state()).toBe('b1 | b1 c2');
  });
});

test.each([
  [{ schedule: '0 25 * * *' }, 'windows[0].schedule: invalid cron format'],
  [{ schedule: '2030-01-01T00:00:00' }, 'windows[0].schedule: invalid cron format'],
  [{ schedule: '0 0 30 2 *' }, 'names a day that never comes'],
  [{ timeZone: 'Mars/Olympus' }, 'timeZone: must be a time zone'],
  [{ duration: '0s' }, 'duration: must be more than 0'],
])('a bad window is refused (%o)', async (change, message) => {
  const app = await startApp();
  const window = { schedule: '0 2 * * *', duration: '1h', ...change };
  await expect(app.create(make.maintenanceWindow('night', [], window))).rejects.toThrow(message);
});

test.each([
  [release([canary({ job: { spec: { template: { spec: { containers: [] } } } } })]), 'stages[0].job.spec.template'],
  [
    release([canary({ job: { metadata: { namespace: 'other' }, spec: migration.spec } })]),
    'must be the namespace of the policy',
  ],
  [release([canary()], { labelSelector: undefined }), 'needs at least one, or else a labelSelector or a helmRelease'],
  [release([canary()], { together: false, settle: '5s' }), 'spec.settle: needs together: true'],
])('a bad policy is refused (%#)', async (policy, message) => {
  await expect((await startApp()).create(policy)).rejects.toThrow(message);
});
