// The real services in virtual time, for tests of what the network service does.
import { SERVICES } from '@flotilla/runtime';
import { latestMessages } from '../support/events.ts';
import * as make from '../support/objects.ts';
import { sliceOf } from '../support/services.ts';
import { Process } from './process.ts';
import { memberNamed } from './steps.ts';
import { CLUSTERS, emptyWorld, joiningOf } from './world.ts';

export const api = make.service('shop', 'api');

/** `a` and `b` each have one slice of `api`, with the same name. The network service has a process of its own. */
export async function startWithSlices(objects) {
  const world = emptyWorld(1);
  const network = new Process(world, 'network', ['network']);
  const others = SERVICES.filter((one) => one !== 'network');
  world.processes = [new Process(world, 'others', others), network];
  world.processes.forEach((one) => one.start());
  const [a, b, c] = CLUSTERS.map((name) => memberNamed(world, name));
  const pass = (seconds) => world.time.pass(seconds * 1000);
  async function apply(...all) {
    for (const object of all) await world.apply(object);
    await pass(5);
  }
  a.put('endpointslices', sliceOf(api, 'api-1', '10.1.0.1'));
  b.put('endpointslices', sliceOf(api, 'api-1', '10.2.0.1'));
  await pass(1);
  await apply(...CLUSTERS.flatMap(joiningOf), make.namespace('shop'), ...objects);
  return {
    ...{ world, network, a, b, c, pass, apply },
    events: () => latestMessages(world.list('Event')),
    /** The network service's gauges that are not 0, without their prefix. */
    async gauges() {
      const text = await network.runtime.metrics.registry.metrics();
      const found = [...text.matchAll(/^flotilla_network_(\w+) ([1-9]\d*)$/gm)];
      return Object.fromEntries(found.map(([, name, value]) => [name, Number(value)]));
    },
  };
}
