import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { shop } from './steps.ts';
import { emptyWorld, joiningOf } from './world.ts';

test('a Job that is read as finished while its kind cannot be watched stays finished once it is cleaned up', async () => {
  const world = emptyWorld(1);
  const [{ time, apply, get }, [member]] = [world, world.members];
  const [all] = (world.processes = [new Process(world, 'all', SERVICES)]);
  all.start();
  await time.pass(1000);
  const [earlier, job] = ['earlier', 'report'].map((name) => make.job('shop', name, { completions: 2 }));
  const run = async (one) => {
    for (const object of [one, make.policy(one.metadata.name, one, make.on('a'))]) await apply(object);
    await time.pass(15_000);
  };
  for (const object of [...joiningOf('a'), shop]) await apply(object);
  await run(earlier);

  member.unwatchable.add('jobs');
  await time.pass(60_000);
  await run(job);
  const copy = member.list('jobs').find(({ metadata }) => metadata.name === 'report');
  const status = { succeeded: 2, conditions: [{ type: 'Complete', status: 'True' }] };
  const finished = member.put('jobs', { ...copy, status });
  all.sweep();
  await time.pass(1000);
  member.remove('jobs', finished);
  member.unwatchable.clear();
  await time.pass(60_000);
  expect([get(make.bindingOf(job)).status.job.outcome, get(job).status.succeeded]).toEqual(['Complete', 2]);
  expect([member.list('jobs').length, world.violations]).toEqual([1, []]);
});
