// Each way in which a network fails, on each kind of link.
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '@flotilla/runtime';
import { until } from '../../support/until.ts';
import { leaderIn } from './agent.ts';
import { busiestOf } from './services.ts';

const hostsOf = (machines) => machines.map(({ host }) => host);
const namesOf = (hosts) => (hosts.length > 3 ? `${hosts.length} hosts` : hosts.map(({ name }) => name).join(', '));
const without = (all, ...some) => all.filter((one) => !some.includes(one));
const allOf = ({ servers, sentinels }) => [...servers, ...sentinels];

/** Some end before a lease or a timeout does, and some after. */
async function forAWhile({ random, signal }, ...impairments) {
  const heals = await Promise.all(impairments);
  await sleep(random.between(2000, 14_000), undefined, { signal });
  const packets = await Promise.all(heals.map((heal) => heal()));
  return `${packets.reduce((sum, one) => sum + one)} packets`;
}

const bothWays = (ones, others, impair) => [impair(ones, others), impair(others, ones)];

const partition = (context, ...ends) =>
  forAWhile(context, ...bothWays(...ends, (from, to) => context.stack.network.lose(from, to, 100)));

/** Each resolves, once it has healed, to what it has met. */
const FAILURES = {
  partition,
  'one-way partition': (context, ...ends) =>
    forAWhile(context, context.stack.network.lose(...context.random.shuffled(ends), 100)),
  loss(context, ...ends) {
    const percent = context.random.between(5, 40);
    return forAWhile(context, ...bothWays(...ends, (from, to) => context.stack.network.lose(from, to, percent)));
  },
  /** With jitter, which also reorders packets. */
  delay(context, ...ends) {
    const least = context.random.pick([50, 200, 600, 1500]);
    const next = () => least * (1 + Math.random() / 5);
    return forAWhile(context, ...bothWays(...ends, (from, to) => context.stack.network.delay(from, to, next)));
  },
  silence: async ({ stack }, ...ends) =>
    `${await until('a connection is open', () => stack.network.silence(...ends))} connections`,
};

/** Each has the `targets` of a fault, and finds the machines at its two ends. */
const linksFrom = (random, service = random.pick(SERVICES)) => ({
  'a service and Redis': {
    targets: [service],
    async ends({ stack: { redis, services }, random }) {
      return [[await busiestOf(services[service])], random.pick([redis.servers, allOf(redis)])];
    },
  },
  'an interpreter and its callers': {
    targets: ['interpreter'],
    async ends({ stack: { services, replicas } }) {
      return [[await busiestOf(services.interpreter)], without(replicas, ...services.interpreter)];
    },
  },
  'Redis and its Sentinels or replicas': {
    targets: ['redis'],
    async ends({ stack: { redis }, random }) {
      const primary = await redis.settled();
      const [replicas, sentinel] = [without(redis.servers, primary), random.pick(redis.sentinels)];
      return random.pick([
        [[primary], replicas],
        [[primary], [random.pick(replicas)]],
        [[primary], redis.sentinels],
        [[primary], without(allOf(redis), primary)],
        [[sentinel], without(allOf(redis), sentinel)],
      ]);
    },
  },
  'the services and a member': {
    targets: ['member'],
    ends: ({ stack: { replicas, members } }) => [replicas, [members[0]]],
  },
  'an agent and the gateways': {
    targets: ['agent'],
    ends: async ({ stack }) => [[await leaderIn(stack)], stack.services.gateway],
  },
  'an agent and its member': {
    targets: ['agent'],
    ends: async ({ stack }) => [[await leaderIn(stack)], [stack.members[1]]],
  },
});

const onLink = (name, fail, { targets, ends }) => ({
  name,
  targets,
  async inject(context) {
    const [ones, others] = (await ends(context)).map(hostsOf);
    const met = await fail(context, ones, others);
    return { victim: `${namesOf(ones)} and ${namesOf(others)}; ${met}`, disrupted: ones };
  },
});

export const networkFaults = (random) =>
  Object.entries(FAILURES).flatMap(([failure, fail]) =>
    Object.entries(linksFrom(random)).map(([between, link]) => onLink(`${failure} between ${between}`, fail, link)),
  );

/** The primary keeps one replica of each service, and the other replicas get a new primary. Clients reach both sides. */
export const splitBrain = onLink('split brain', partition, {
  targets: ['redis', ...SERVICES],
  async ends({ stack: { redis, services, replicas }, random }) {
    const side = [await redis.settled(), ...Object.values(services).map(random.pick)];
    return [side, without([...allOf(redis), ...replicas], ...side)];
  },
});

/** The old primary still answers it, and no Sentinel can tell it of the new one. */
export const unheardFailover = (service) => ({
  name: 'failover that a service cannot hear of',
  targets: ['redis', service],
  async inject(context) {
    const { redis, services } = context.stack;
    const victim = await busiestOf(services[service]);
    const failover = sleep(1000).then(redis.failover);
    await Promise.all([partition(context, [victim.host], hostsOf(redis.sentinels)), failover]);
    return { victim: victim.name };
  },
});

/** It lasts until the status of a copy there is Unknown, or is so old that the check of status fails. */
export const memberCutOff = {
  name: 'member cut off',
  targets: ['member', 'agent'],
  async inject({ stack: { network, members, agents, replicas }, load, random }) {
    const member = random.pick(members);
    const ends = [member === members[0] ? [member] : agents, replicas].map(hostsOf);
    const heals = await Promise.all(bothWays(...ends, (from, to) => network.lose(from, to, 100)));
    await load.status.doubted(member);
    await Promise.all(heals.map((heal) => heal()));
    return { victim: member.name };
  },
};
