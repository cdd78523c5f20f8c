// What a template's status says while a member's controller has yet to see the copy.
import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { shop } from './steps.ts';
import { watchRollouts } from './truth.ts';
import { emptyWorld, joiningOf } from './world.ts';

test('a template that was on no cluster does not take the counts of a copy that it overwrites for its own rollout', async () => {
  const world = emptyWorld(1);
  const [{ time, apply, get }, [member]] = [world, world.members];
  world.processes = [new Process(world, 'all', SERVICES)];
  world.processes[0].start();
  await time.pass(1000);
  const web = make.deployment('shop', 'web', 2);
  const earlier = structuredClone(web);
  earlier.spec.template.spec.containers[0].image = 'earlier';
  member.put('namespaces', shop);
  member.put('deployments', earlier);
  const policy = make.policy('web', web, make.on('a'), { conflictResolution: 'Overwrite' });
  for (const object of [shop, web, policy]) await apply(object);
  await time.pass(10_000);
  expect(get(web).status).toMatchObject({ observedGeneration: 1, replicas: 0 });

  world.database.onWrite = watchRollouts(world);
  for (const object of joiningOf('a')) await apply(object);
  await time.pass(30_000);
  expect(get(web).status).toMatchObject({ observedGeneration: 1, updatedReplicas: 2 });
  expect(world.violations).toEqual([]);
});
