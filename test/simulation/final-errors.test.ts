import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { emptyWorld, joiningOf } from './world.ts';

const web = make.deployment('shop', 'web', 2);

/** With a workload on one cluster, and a count of the times that its Works have been planned. */
async function start() {
  const world = emptyWorld(1);
  const planned = { count: 0 };
  const counting = (spec) => ({ ...spec, reconcile: (...input) => (planned.count++, spec.reconcile(...input)) });
  world.adapt = (spec) => (spec.name === 'works' ? counting(spec) : spec);
  world.processes = [new Process(world, 'all', SERVICES)];
  world.processes[0].start();
  for (const object of [...joiningOf('a'), make.namespace('shop'), web, make.policy('web', web)]) {
    await world.apply(object);
  }
  await world.time.pass(10_000);
  const fault = () => make.conditionIn(world.get(make.bindingOf(web)), 'Rendered')?.message;
  return { world, planned, fault };
}

test.each([
  ['an override', make.override('web', web, make.replacing('/spec/missing/field', 1)), false],
  ['a script', make.customization('web', web, { replicaRevision: 'always fails' }), false],
  ['a script that ran out of time', make.customization('web', web, { replicaRevision: 'runs out of time' }), true],
  ['a script that reads the clock', make.customization('web', web, { replicaRevision: 'fails by os.time' }), true],
])('a render fault of %s is retried only if it can pass by itself', async (_, cause, isRetried) => {
  const { world, planned, fault } = await start();
  await world.apply(cause);
  await world.time.pass(10_000);
  const { count } = planned;
  await world.time.pass(120_000);
  expect([fault(), planned.count > count]).toEqual([expect.stringContaining('cannot be made for a'), isRetried]);

  await world.remove(cause);
  await world.time.pass(1000);
  expect(fault()).toBeUndefined();
});
