// What the commands say of Jobs. Simulated members run none, so the tests report for them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import { demo as startDemo } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

const { conditionIn, evenly, inOrder, on, policy } = make;
const demo = useDemo(() => startDemo('--resource-eviction-rate', 50));
const complete = (succeeded) => ({ succeeded, conditions: [{ type: 'Complete', status: 'True' }] });
const report = (cluster, job, status) => demo.members[cluster].patch(job, { status }, '/status');

async function placed(spec, placement, ...clusters) {
  const job = make.job(demo.ns, 'batch', spec);
  await demo.control.create(job, policy('batch', job, placement));
  await demo.placed(job).toEqual(Object.fromEntries(clusters.map((name) => [name, true])));
  onTestFinished(async () => {
    await demo.control.remove(job);
    await demo.run('uncordon', 'member1');
    await demo.placed(job).toEqual({});
  });
  return job;
}

const json = async (...args) => JSON.parse((await demo.run(...args, '-o', 'json'))[1]);
const explain = () => json('explain', 'job/batch', '-n', demo.ns);
const findings = () =>
  expect.poll(async () => (await explain()).findings.map(({ reason, message }) => [reason, message]));
const planWithout = async (cluster) =>
  (await json('plan', '--without-cluster', cluster)).workloads.filter(({ workload }) => workload.kind === 'Job');

test('a finished Job holds up no drain, and no plan moves it', async () => {
  const job = await placed({}, inOrder('member1', 'member2'), 'member1');
  await report('member1', job, complete(1));
  const ending = ['JobComplete', 'It completed on member1, and will not run again.'];
  await findings().toEqual([ending]);
  expect(await planWithout('member1')).toEqual([]);

  const file = join(demo.dataDir, 'policy.json');
  writeFileSync(file, JSON.stringify(policy('batch', job, inOrder('member2'))));
  expect(await json('plan', '-f', file)).toMatchObject({ workloads: [], notes: [expect.stringContaining(ending[1])] });

  expect(await demo.run('drain', 'member1')).toEqual([0, expect.stringMatching(/cluster "member1" is drained$/)]);
  await findings().toEqual([ending]);
  expect((await explain()).clusters.slice(0, 2).map(({ verdict }) => verdict)).toEqual([
    'it has finished there',
    'it would run a finished Job again',
  ]);
});

test('a failed Job says why, and goes after its TTL', async () => {
  const job = await placed({}, on('member1'), 'member1');
  await report('member1', job, { conditions: [{ type: 'Failed', status: 'True', message: 'Too many tries' }] });
  await findings().toEqual([['JobFailed', 'It failed on member1, and will not run again: Too many tries.']]);
  await demo.control.patch(job, { spec: { ttlSecondsAfterFinished: 1 } });
  await demo.read(job, Boolean).toBe(false);
  await demo.placed(job).toEqual({});
});

test('a plan shows the Job that takes over from a drained cluster, and so does explain', async () => {
  const spec = { completions: 8, parallelism: 4 };
  const job = await placed(spec, { ...on('member1', 'member2'), ...evenly }, 'member1', 'member2');
  await report('member1', job, { succeeded: 1 });
  await demo.read(job, ({ status }) => status?.succeeded).toBe(1);
  const [{ clusters }] = await planWithout('member1');

  expect((await demo.run('drain', 'member1'))[0]).toBe(0);
  await expect.poll(() => demo.members.member2.list(job)).toHaveLength(2);
  const [, second] = await demo.members.member2.list(job);
  const { name } = second.metadata;
  expect(clusters[1].differences).toEqual([{ path: `completions in a further Job, ${name}`, after: 3 }]);
  await findings().toEqual([
    ['Healthy', 'It is healthy on member2.'],
    ['JobContinued', `member2 has taken on 3 more of its completions, as the Job ${name}.`],
  ]);

  for (const one of [job, second]) {
    const metadata = {
      namespace: demo.ns,
      name: `${one.metadata.name}-pod`,
      labels: { 'job-name': one.metadata.name },
    };
    await demo.members.member2.create({ apiVersion: 'v1', kind: 'Pod', metadata, spec: job.spec.template.spec });
  }
  expect((await demo.run('pods', 'job/batch', '-n', demo.ns))[1].match(/batch\S*-pod/g).sort()).toEqual([
    `${name}-pod`,
    'batch-pod',
  ]);

  await report('member2', job, complete(4));
  await report('member2', second, complete(3));
  await demo.read(job, (one) => [conditionIn(one, 'Complete')?.status, one.status.succeeded]).toEqual(['True', 8]);
});

test('a drain waits for an Indexed Job that has completed an index, and says so', async () => {
  const spec = { completions: 2, parallelism: 2, completionMode: 'Indexed' };
  const job = await placed(spec, { ...inOrder('member1', 'member2'), ...evenly }, 'member1');
  await report('member1', job, { succeeded: 1 });
  await findings().toContainEqual(['JobPinned', expect.stringContaining('It stays on member1 until it finishes')]);
  expect(await planWithout('member1')).toMatchObject([{ problem: { reason: 'Stranded' } }]);
  expect(await demo.run('drain', 'member1', '--wait', '2s')).toEqual([
    1,
    expect.stringMatching(/job.batch\/batch .* the copy stays until it finishes/),
  ]);
  await report('member1', job, complete(2));
  expect((await demo.run('drain', 'member1'))[0]).toBe(0);
});
