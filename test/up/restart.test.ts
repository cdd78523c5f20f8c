import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';

async function setUp() {
  const [directory, member] = [temporaryDirectory(), await simulatedMember()];
  onTestFinished(() => member.stop().then(directory.remove));
  async function start() {
    const flotilla = await up(directory.path);
    onTestFinished(() => flotilla.stop());
    return flotilla;
  }
  const flotilla = await start();
  const apps = ['a', 'b', 'c'].map((name) => make.deployment('shop', name, 2));
  await flotilla.control.create(
    ...make.joining('member', member),
    make.namespace('shop'),
    make.policy('all', make.deployment('shop'), {}),
    ...apps,
  );
  await expect
    .poll(async () => (await flotilla.control.list(apps[0])).map(({ status }) => status?.readyReplicas))
    .toEqual([2, 2, 2]);
  return { flotilla, member, apps, start };
}

/** Waits until each of the three Works, and the namespace's, has been looked at. */
const worksReconciled = ({ control }) =>
  expect
    .poll(async () =>
      Number(/controller="works\/member",result="done"\} (\d+)/.exec((await control.raw('GET', '/metrics')).text)?.[1]),
    )
    .toBeGreaterThanOrEqual(4);

test('after kill -9 of the process and of Redis, all that was acknowledged is there and nothing is rewritten', async () => {
  const { flotilla, member, apps, start } = await setUp();
  const stateIn = ({ control }) =>
    Promise.all([apps[0], make.bindingOf(apps[0]), make.works].map((like) => control.list(like)));
  const accounted = async () =>
    (await flotilla.control.list(make.works)).flatMap(({ status }) => status.accountedReplicas ?? []);
  await expect.poll(accounted).toEqual([2, 2, 2]);
  const [state, writes] = [await stateIn(flotilla), await member.writes()];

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
  await worksReconciled(restarted);
  expect(await member.writes()).toBe(writes);
  expect(await stateIn(restarted)).toEqual(state);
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
