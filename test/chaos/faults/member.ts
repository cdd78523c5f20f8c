import { setTimeout as sleep } from 'node:timers/promises';

export const memberOutage = {
  name: 'member outage',
  targets: ['member'],
  async inject({ stack, random, signal }) {
    const member = random.pick(stack.members);
    await member.kill();
    await sleep(random.between(1000, 5000), undefined, { signal });
    await member.start();
    return { victim: member.name };
  },
};
