import { setTimeout as sleep } from 'node:timers/promises';
import { COMMAND } from '../../support/flotilla.ts';
import { RELEASE } from '../stack/release.ts';

/** As under `helm upgrade`, each service replaces its replicas one at a time. Then what this version adds is started. */
export const rollingUpgrade = {
  name: 'rolling upgrade',
  // The first new replica converts the store, which the old ones then cannot use.
  targets: ['redis'],
  async inject({ stack, load, random }) {
    const order = random.shuffled(RELEASE.services);
    async function upgrade(service, index) {
      await sleep(1000 * index);
      for (const replica of stack.services[service]) {
        await replica.stop();
        await Object.assign(replica, { command: COMMAND }).start();
      }
    }
    await Promise.all(order.map(upgrade));
    await stack.startNewServices();
    await load.startNewFeatures();
    return { victim: `${order[0]} first` };
  },
};
