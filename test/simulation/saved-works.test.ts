// What an agent saves in its own Secrets: those writes can arrive late, and its successor goes on from them.
import { gunzipSync } from 'node:zlib';
import { withMetadata } from '@flotilla/kube';
import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { settings, shop } from './steps.ts';
import { emptyWorld, joiningOf, putBehindAgents } from './world.ts';

const SETTLED_MS = 10_000;

async function withAgentsOnA() {
  const world = emptyWorld(1);
  world.processes = [new Process(world, 'all', SERVICES)];
  world.processes[0].start();
  await world.time.pass(1000);
  for (const object of joiningOf('a')) await world.apply(object);
  await putBehindAgents(world, 'a');
  return world;
}

/** A member whose agent has saved the Work of `settings`. The first such request is put off until `arrive` is called. */
async function holdingUp(method) {
  const world = await withAgentsOnA();
  const [{ time, apply }, [member]] = [world, world.members];
  for (const object of [shop, make.policy('settings', settings, make.on('a'))]) await apply(object);
  await time.pass(3 * SETTLED_MS);

  const serve = member.serve.bind(member);
  let held;
  member.serve = (...request) => {
    if (request[0] !== method || !request[1].includes('/secrets')) return serve(...request);
    [held, member.serve] = [request, serve];
    return new Promise(() => undefined);
  };
  return {
    world,
    member,
    arrive: () => serve(...held),
    saved: () =>
      member
        .list('secrets')
        .map(({ data }) => gunzipSync(Buffer.from(data['state.json.gz'], 'base64')).toString())
        .sort(),
    savedWorks: () => member.list('secrets').filter(({ metadata }) => metadata.name.startsWith('a.work.')).length,
    /** Long enough for the agent to give a request up. */
    after: async (change) => (await change(settings), time.pass(30_000 + SETTLED_MS)),
  };
}

test('a Secret that is created after its Work has gone is deleted', async () => {
  const { world, arrive, savedWorks, after } = await holdingUp('POST');
  const before = savedWorks();
  await after(world.apply);
  await after(world.remove);
  arrive();
  expect(savedWorks()).toBe(before + 1);
  await world.time.pass(SETTLED_MS);
  expect([savedWorks(), world.violations]).toEqual([before, []]);
});

test('an agent that starts with such a Secret does not bring the copy back', async () => {
  const { world, member, arrive, savedWorks, after } = await holdingUp('POST');
  const before = savedWorks();
  await after(world.apply);
  await after(world.remove);
  for (const agent of world.agents) agent.kill(1000);
  member.isCutOff = true;
  arrive();
  await world.time.pass(3 * SETTLED_MS);
  expect([member.list('configmaps'), savedWorks(), world.violations]).toEqual([[], before, []]);
});

test('a late delete leaves the Secret of a new Work of the same name', async () => {
  const { world, arrive, savedWorks, after } = await holdingUp('DELETE');
  const before = savedWorks();
  for (const change of [world.apply, world.remove, world.apply]) await after(change);
  expect(arrive).toThrow('has changed');
  expect([savedWorks(), world.violations]).toEqual([before + 1, []]);
});

test("an update that arrives after its sender's successor has read the Secret is undone", async () => {
  const { world, member, arrive, saved, after } = await holdingUp('PUT');
  await after(world.apply);
  const before = saved();
  member.unwatchable.add('configmaps');
  await world.time.pass(5 * SETTLED_MS);
  for (const agent of world.agents) agent.kill(1000);
  member.unwatchable.clear();
  await world.time.pass(3 * SETTLED_MS);
  arrive();
  expect(saved().join()).toContain('"stale"');
  await world.time.pass(SETTLED_MS);
  expect([saved(), world.violations]).toEqual([before, []]);
});

test('a Secret that someone deletes is saved again, and one that they label is left alone', async () => {
  const { world, member, saved, after } = await holdingUp('PATCH');
  await after(world.apply);
  const before = saved();
  const secrets = () => member.list('secrets').filter(({ metadata }) => metadata.name !== 'a.credentials');
  for (const secret of secrets()) member.remove('secrets', secret);
  await world.time.pass(SETTLED_MS);
  expect(saved()).toEqual(before);

  const labelled = secrets().map((secret) =>
    member.put('secrets', withMetadata(secret, { labels: { ...secret.metadata.labels, backup: 'daily' } })),
  );
  await world.time.pass(SETTLED_MS);
  expect([labelled.length, secrets(), world.violations]).toEqual([3, labelled, []]);
});

test('a Job moves on if the agent that stopped it has died before it could say so', async () => {
  const world = await withAgentsOnA();
  const [{ time, apply }, [a, b]] = [world, world.members];
  const job = make.job('shop', 'report', { completions: 4, parallelism: 1 });
  const runOn = (cluster) => make.policy('report', job, { ...make.on(cluster), ...make.evenly });
  for (const object of [...joiningOf('b'), shop, job, runOn('a')]) await apply(object);
  await time.pass(3 * SETTLED_MS);
  const counts = () => [a, b].map((member) => member.list('jobs').length);
  expect(counts()).toEqual([1, 0]);

  a.onDelete = () => (a.isCutOff = true);
  await apply(runOn('b'));
  await time.pass(2000);
  expect(counts()).toEqual([0, 0]);
  for (const agent of world.agents) agent.kill(1000);
  a.isCutOff = false;
  await time.pass(3 * SETTLED_MS);
  expect([counts(), world.violations]).toEqual([[0, 1], []]);
});
