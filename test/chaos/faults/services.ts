import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_RENEWAL_MS, LEASE_TTL_MS } from '@flotilla/runtime';

const SAMPLE_MS = 500;

/** The replica that is doing more: the leader, where there is one. Losing an idle one would prove little. */
export async function busiestOf(replicas) {
  const activity = () => Promise.all(replicas.map((one) => one.activity()));
  const before = await activity();
  await sleep(SAMPLE_MS);
  const rates = (await activity()).map((after, index) => after - before[index]);
  return replicas[rates.indexOf(Math.max(...rates))];
}

/** A timed one stays dead until the other replica has delivered an edit. */
export const killService = (service) => ({
  name: `kill ${service}`,
  targets: [service],
  canBeTimed: true,
  async inject({ stack, load, random, isTimed }) {
    const victim = await busiestOf(stack.services[service]);
    const killedAt = Date.now();
    await victim.kill();
    await (isTimed ? load.deliverEdit() : sleep(random.between(0, 4000)));
    const cost = isTimed ? Date.now() - killedAt : undefined;
    await victim.start();
    return { victim: victim.name, disrupted: [victim.host], cost };
  },
});

/** It must end in good order, whatever else is going on. */
export const restartService = (service) => ({
  name: 'restart a service',
  targets: [service],
  async inject({ stack, random }) {
    const victim = await busiestOf(stack.services[service]);
    await sleep(random.between(0, 4000));
    const code = await victim.stop();
    if (code !== 0) victim.crashes.push({ problem: 'a process did not stop in good order', name: victim.name, code });
    await victim.start();
    return { victim: victim.name, disrupted: [victim.host] };
  },
});

/** It wakes once the other replica has taken its work over. */
export const pauseService = (service) => ({
  name: `pause ${service}`,
  targets: [service],
  async inject({ stack, random }) {
    const victim = await busiestOf(stack.services[service]);
    victim.pause();
    await sleep(LEASE_TTL_MS + LEASE_RENEWAL_MS + random.between(0, 1500));
    victim.resume();
    return { victim: victim.name, disrupted: [victim.host] };
  },
});
