import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/until.ts';

export const leaderIn = ({ leadingAgent }) => until('an agent leads', leadingAgent);

export const killAgent = {
  name: 'kill agent',
  targets: ['agent'],
  async inject({ stack, random }) {
    const victim = await leaderIn(stack);
    await victim.kill();
    await sleep(random.between(0, 4000));
    await victim.start();
    return { victim: victim.name };
  },
};

/** It wakes once the other replica has taken its work over. */
export const pauseAgent = {
  name: 'pause agent',
  targets: ['agent'],
  async inject({ stack, random }) {
    const victim = await leaderIn(stack);
    victim.pause();
    await until('the other agent leads', async () => (await leaderIn(stack)) !== victim);
    await sleep(random.between(0, 1500));
    victim.resume();
    return { victim: victim.name };
  },
};
