import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { shop } from './steps.ts';
import { emptyWorld, joiningOf } from './world.ts';

const FINISHED = { succeeded: 2, conditions: [{ type: 'Complete', status: 'True' }] };
const job = make.job('shop', 'report', { completions: 2 });

/** One process, and a member on which Jobs are already watched. */
async function start() {
  const world = emptyWorld(1);
  const [{ time, apply, get }, [member]] = [world, world.members];
  const [all] = (world.processes = [new Process(world, 'all', SERVICES)]);
  all.start();
  await time.pass(1000);
  const run = async (one) => {
    for (const object of [one, make.policy(one.metadata.name, one, make.on('a'))]) await apply(object);
    await time.pass(15_000);
  };
  for (const object of [...joiningOf('a'), shop]) await apply(object);
  await run(make.job('shop', 'earlier', { completions: 2 }));
  return {
    world,
    time,
    all,
    member,
    run,
    copy: () => member.list('jobs').find(({ metadata }) => metadata.name === 'report'),
    outcome: () => get(make.bindingOf(job)).status.job.outcome,
    errors: () => world.list('Work').flatMap(({ status }) => status.applyErrors?.map(({ reason }) => reason) ?? []),
  };
}

test('a Job that is read as finished while its kind cannot be watched stays finished once it is cleaned up', async () => {
  const { world, time, all, member, run, copy, outcome } = await start();
  member.unwatchable.add('jobs');
  await time.pass(60_000);
  await run(job);
  const finished = member.put('jobs', { ...copy(), status: FINISHED });
  all.sweep();
  await time.pass(1000);
  member.remove('jobs', finished);
  member.unwatchable.clear();
  await time.pass(60_000);
  expect([outcome(), world.get(job).status.succeeded]).toEqual(['Complete', 2]);
  expect([member.list('jobs').length, world.violations]).toEqual([1, []]);
});

test('a late create of a Job that has finished and been cleaned up is deleted', async () => {
  const { world, time, member, run, copy, outcome } = await start();
  await run(job);
  const first = copy();
  const finished = member.put('jobs', { ...first, status: FINISHED });
  await time.pass(5000);
  member.remove('jobs', finished);
  await time.pass(5000);
  member.put('jobs', first);
  await time.pass(5000);
  expect([copy(), outcome(), world.violations]).toEqual([undefined, 'Complete', []]);
});

test('a late create of a Job that has gone unseen is deleted, and its outcome stays unknown', async () => {
  const { world, time, all, member, run, copy, errors } = await start();
  await run(job);
  const first = copy();
  all.kill(1000);
  member.remove('jobs', first);
  await time.pass(30_000);
  expect(errors()).toEqual(['JobOutcomeUnknown']);
  member.put('jobs', first);
  await time.pass(30_000);
  expect([copy(), errors(), world.violations]).toEqual([undefined, ['JobOutcomeUnknown'], []]);
});

test('a copy that has finished by the time it is found is kept, and settles the outcome of one that had gone unseen', async () => {
  const { world, time, all, member, run, copy, outcome, errors } = await start();
  await run(job);
  const first = copy();
  all.kill(1000);
  member.remove('jobs', first);
  await time.pass(30_000);
  expect(errors()).toEqual(['JobOutcomeUnknown']);
  all.kill(1000);
  const second = member.put('jobs', { ...member.put('jobs', first), status: FINISHED });
  await time.pass(30_000);
  expect([copy().metadata.uid, outcome()]).toEqual([second.metadata.uid, 'Complete']);
  expect([errors(), world.violations]).toEqual([[], []]);
});

test('a replacement that Flotilla did not see itself create runs, and is not created again after it has finished', async () => {
  const { world, time, member, run, copy, outcome } = await start();
  await run(job);
  const first = copy();
  member.remove('jobs', first);
  member.put('jobs', first);
  await time.pass(5000);
  expect(copy().metadata.uid).not.toBe(first.metadata.uid);
  const finished = member.put('jobs', { ...copy(), status: FINISHED });
  await time.pass(5000);
  member.remove('jobs', finished);
  await time.pass(30_000);
  expect([copy(), outcome(), world.violations]).toEqual([undefined, 'Complete', []]);
});
