// Divided Jobs that are moved while they run.
import { setTimeout as sleep } from 'node:timers/promises';
import { timestamp } from '@flotilla/base';
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { isClusterReady, MEMBERS } from '../stack/stack.ts';
import { inNamespace, JOBS } from './kinds.ts';
import { control } from './member-controllers.ts';
import { newWatcher } from './watcher.ts';

const NAMESPACE = 'jobs';
const [COMPLETIONS, MOVES] = [8, 2];

const hasEnded = (job) => ['Complete', 'Failed'].some((type) => make.conditionIn(job, type)?.status === 'True');

/** One more pod has succeeded. */
function nextStatusOf({ spec, status }) {
  const [succeeded, now] = [(status.succeeded ?? 0) + 1, timestamp(Date.now())];
  const running = { succeeded, startTime: status.startTime ?? now };
  if (succeeded < spec.completions) return { ...running, active: 1 };
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
  return { ...running, active: 0, conditions, completionTime: now };
}

export async function runJobs({ stack, history, client, random, background, writing }) {
  const readinessOf = (cluster) => ({ isReady: isClusterReady(cluster), seenAt: Date.now() });
  background(newWatcher(stack.apis, history.clusterWatches, make.cluster(), 'clusters', readinessOf).run);
  await client.create(make.namespace(NAMESPACE));

  for (const member of stack.members) {
    background((signal) =>
      control(member, inNamespace(NAMESPACE, JOBS), signal, async (copy, setStatus) => {
        const isRunning = !hasEnded(copy) && copy.spec.parallelism > 0;
        const { metadata, status } = (isRunning && (await setStatus(nextStatusOf(copy)))) || copy;
        const { copies } = history.jobs.find(({ name }) => name === metadata.labels.job);
        copies[metadata.uid] = { member: member.name, succeeded: status.succeeded ?? 0 };
      }),
    );
  }

  const anywhere = () => ({ ...make.on(...random.pick([MEMBERS, ...MEMBERS.map((one) => [one])])), ...make.evenly });
  writing(async (signal) => {
    while (!signal.aborted) {
      const name = `job${history.jobs.length + 1}`;
      const job = { name, completions: COMPLETIONS, startedAt: Date.now(), copies: {} };
      const spec = { completions: COMPLETIONS, parallelism: 2 };
      const template = make.withMetadata(make.job(NAMESPACE, name, spec), { labels: { job: name } });
      const policy = make.policy(name, template, anywhere());
      history.jobs.push(job);
      await client.create(template, policy);
      for (let moves = 0; moves < MOVES; moves++) {
        await sleep(random.between(500, 4000));
        await client.patch(policy, { spec: { placement: anywhere() } });
      }
      const patience = { timeoutMs: 300_000, intervalMs: 1000 };
      await until(`${name} ends`, async () => hasEnded(await client.get(template)), patience);
      job.endedAt = Date.now();
      for (const object of [template, policy]) await client.remove(object);
    }
  });
}
