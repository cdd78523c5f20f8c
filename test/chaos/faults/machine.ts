// Power cuts, full disks and clocks that jump.
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '@flotilla/runtime';
import { until } from '../../support/until.ts';
import { leaderIn } from './agent.ts';
import { busiestOf } from './services.ts';

const primary = { what: 'Redis', targets: ['redis'], find: ({ stack }) => stack.redis.settled() };
const member = { what: 'a member', targets: ['member'], find: ({ stack, random }) => random.pick(stack.members) };
const agent = { what: 'an agent', targets: ['agent'], find: ({ stack }) => leaderIn(stack) };
const replicaOf = (service) => ({
  what: 'a service',
  targets: [service],
  find: ({ stack }) => busiestOf(stack.services[service]),
});

const pause = ({ random, signal }, most) => sleep(random.between(1000, most), undefined, { signal });

const powerCut = ({ what, targets, find }) => ({
  name: `power cut of ${what}`,
  targets,
  async inject(context) {
    const victim = await find(context);
    await victim.powerOff();
    await pause(context, 8000);
    await victim.powerOn();
    return { victim: victim.name, disrupted: [victim.host] };
  },
});

/** No replica's memory survives it, so only what was synced does. */
const blackout = {
  name: 'power cut of the whole control plane',
  targets: ['redis', ...SERVICES],
  async inject(context) {
    const { redis, replicas } = context.stack;
    const stores = [...redis.servers, ...redis.sentinels];
    await Promise.all([...stores, ...replicas].map((one) => one.powerOff()));
    await pause(context, 3000);
    await Promise.all(stores.map((one) => one.powerOn()));
    await redis.hurrySentinels();
    await Promise.all(replicas.map((one) => one.powerOn()));
    return { victim: `${stores.length + replicas.length} hosts` };
  },
};

const fullDisk = {
  name: 'full disk',
  targets: ['redis'],
  async inject(context) {
    const victim = context.random.pick([await primary.find(context), ...context.stack.redis.servers]);
    const makeRoom = await victim.host.disk.fill();
    await until(`${victim.name} exits, as it does when it cannot write`, () => !victim.answers());
    await pause(context, 5000);
    makeRoom();
    await victim.start();
    return { victim: victim.name };
  },
};

/** It jumps twice, since it is put right again. */
const clockJump = ({ what, targets, find }) => ({
  name: `clock jump on ${what}`,
  targets,
  async inject(context) {
    const [{ name, host }, seconds] = [await find(context), context.random.pick([-1800, -120, -10, 10, 120, 1800])];
    host.clock.shiftBy(seconds);
    await pause(context, 12_000);
    host.clock.shiftBy(0);
    return { victim: `${name}, by ${seconds} s` };
  },
});

export const machineFaults = (random) => [
  ...[primary, member, agent, replicaOf(random.pick(SERVICES))].map(powerCut),
  blackout,
  fullDisk,
  ...[primary, agent, replicaOf(random.pick(SERVICES))].map(clockJump),
];
