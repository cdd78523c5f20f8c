import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { registry, selecting } from '../support/search.ts';
import { Process } from './process.ts';
import { emptyWorld, joiningOf } from './world.ts';

test('in one process, search adds no watch to delivery, which repairs copies with it and after it', async () => {
  const world = emptyWorld(1);
  const [member] = world.members;
  world.processes = [new Process(world, 'up', SERVICES)];
  world.processes[0].start();
  const settings = make.configMap('shop', 'settings');
  for (const object of [...joiningOf('a'), make.namespace('shop'), settings, make.policy('all', settings, {})]) {
    await world.apply(object);
  }

  /** Each watch lasts 25 s. */
  async function openWatches() {
    await world.time.pass(40_000);
    const before = { ...member.watchCounts };
    await world.time.pass(250_000);
    return ['configmaps', 'pods', 'nodes'].map((plural) =>
      Math.round((member.watchCounts[plural] - before[plural]) / 10),
    );
  }
  async function afterDrift() {
    member.put('configmaps', { ...member.list('configmaps')[0], data: { key: 'edited' } });
    await world.time.pass(2000);
    return member.list('configmaps')[0].data;
  }

  const all = registry(
    'all',
    ['ConfigMap', 'Pod', 'Node'].map((kind) => selecting('v1', kind)),
  );
  await world.apply(all);
  expect([await openWatches(), await afterDrift()]).toEqual([[1, 1, 1], settings.data]);
  expect(make.conditionIn(world.get(all), 'Ready').status).toBe('True');

  await world.remove(all);
  expect([await afterDrift(), await openWatches()]).toEqual([settings.data, [1, 1, 1]]);
});
