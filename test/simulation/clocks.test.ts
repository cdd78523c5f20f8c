// What the seeds reach only now and then: a wall clock that jumps at the worst moment.
import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { settings, shop } from './steps.ts';
import { emptyWorld, joiningOf, putBehindAgents, worldFrom } from './world.ts';

const HOUR_MS = 3_600_000;

async function twoAgents() {
  const world = await worldFrom(1);
  await putBehindAgents(world, 'a');
  await world.time.pass(5000);
  const holder = () => world.members[0].list('leases')[0].spec.holderIdentity;
  const [leader, standby] = [true, false].map((leads) =>
    world.agents.find(({ name }) => (name === holder()) === leads),
  );
  return { world, holder, leader, standby };
}

test('an agent whose clock is set forward does not take the Lease from a live leader', async () => {
  const { world, holder, leader, standby } = await twoAgents();
  for (let jumps = 0; jumps < 5; jumps++) {
    standby.clockOffsetMs += HOUR_MS;
    await world.time.pass(1000);
    expect(holder()).toBe(leader.name);
  }
});

test('an agent whose clock is set back takes over from a dead leader', async () => {
  const { world, holder, leader, standby } = await twoAgents();
  leader.kill(HOUR_MS);
  await world.time.pass(2000);
  standby.clockOffsetMs = -HOUR_MS;
  await world.time.pass(15_000);
  expect(holder()).toBe(standby.name);
});

test.each(['Push', 'Pull'])(
  'on a %s cluster, a successor whose clock is set back undoes a late create',
  async (mode) => {
    const world = emptyWorld(1);
    const [{ time, apply, remove }, [member]] = [world, world.members];
    world.processes = [new Process(world, 'all', SERVICES)];
    world.processes[0].start();
    await time.pass(1000);
    for (const object of joiningOf('a')) await apply(object);
    if (mode === 'Pull') await putBehindAgents(world, 'a');
    for (const object of [shop, make.policy('settings', settings, make.on('a'))]) await apply(object);
    await time.pass(30_000);
    const records = () =>
      world.list('Withdrawal').length +
      member.list('secrets').filter(({ metadata }) => metadata.name.includes('.withdrawal.')).length;

    member.createsLateByMs = 60_000;
    await apply(settings);
    await time.pass(200);
    member.createsLateByMs = 0;
    for (const writer of mode === 'Pull' ? world.agents : world.processes) {
      writer.kill(1000);
      writer.clockOffsetMs = -HOUR_MS / 2;
    }
    await time.pass(30_000);
    await remove(settings);
    await time.pass(60_000);
    expect([member.lateCopies.size, member.list('configmaps'), records()]).toEqual([1, [], 1]);

    // No one else can have sent a create for this one.
    for (const change of [apply, remove]) {
      await change(settings);
      await time.pass(10_000);
    }
    expect([member.list('configmaps'), records(), world.violations]).toEqual([[], 1, []]);
  },
);
