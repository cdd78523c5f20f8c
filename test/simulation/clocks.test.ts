// What the seeds reach only now and then: a wall clock that jumps at the worst moment.
import { expect, test } from 'vitest';
import { putBehindAgents, worldFrom } from './world.ts';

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
