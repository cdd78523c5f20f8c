// 1,000 FederatedHPAs. Each of 50 namespaces has 20 Deployments, divided over the same 10 of 100 simulated members.
import { setTimeout as sleep } from 'node:timers/promises';
import { createCredentials } from '@flotilla/auth';
import { systemEnvironment } from '@flotilla/base';
import { builtIn } from '@flotilla/kube/built-in';
import { createLogger } from '@flotilla/runtime';
import { startSimulatedMember } from '@flotilla/simulated-member';
import { put } from '@flotilla/store';
import { federatedHpa, utilization } from '../support/autoscalers.ts';
import { loadIn } from '../support/load.ts';
import { conditionIn, deployment, evenly, namespace, on, policy } from '../support/objects.ts';
import { until } from '../support/until.ts';
import { inParallel } from '../support/in-parallel.ts';
import { controlPlane } from './control-plane.ts';

const [CLUSTERS, NAMESPACES, EACH, SPREAD] = [100, 50, 20, 10];
const [PERIOD_MS, PERIODS] = [15_000, 4];

const namespaceOf = (index) => `shop-${index % NAMESPACES}`;
const workload = (index) =>
  deployment(namespaceOf(index), `app-${Math.floor(index / NAMESPACES)}`, SPREAD, { cpu: '100m' });
const autoscalerOf = (index) => federatedHpa(workload(index), { metrics: [utilization('cpu', 50)] });
const clustersOf = (index) => Array.from({ length: SPREAD }, (_, step) => (index * SPREAD + step) % CLUSTERS);

async function startMembers({ defer }) {
  const [credentials, members] = [await createCredentials(), []];
  for (let count = 0; count < CLUSTERS; count++) {
    const member = await startSimulatedMember(systemEnvironment, createLogger('silent'), { nodes: 2, credentials });
    defer(() => member.runtime.stop());
    members.push(member);
  }
  return members;
}

/** Each copy has one pod, which is to use this much. */
async function setLoad(members, cpu) {
  const data = Object.fromEntries(Array.from({ length: EACH }, (_, index) => [`pods.app-${index}.cpu`, cpu]));
  for (let index = 0; index < NAMESPACES; index++) {
    const load = loadIn(namespaceOf(index), data);
    for (const { objects } of clustersOf(index).map((at) => members[at].runtime)) {
      const stored = await objects.get(builtIn.ConfigMap, load.metadata);
      await objects.write(put(builtIn.ConfigMap, stored, { ...load, ...stored, data }));
    }
  }
}

async function requestsTo(members) {
  const counts = await Promise.all(members.map(({ runtime }) => runtime.metrics.requests.get()));
  return counts.flatMap(({ values }) => values).reduce((sum, { value }) => sum + value, 0);
}

export async function autoscalers(bench) {
  const { record, progress } = bench;
  const [members, plane] = [await startMembers(bench), await controlPlane(bench)];
  const metric = (pattern) => plane.sumOfMetrics(new RegExp(`^flotilla_autoscaler_${pattern} (\\S+)`, 'gm'));
  const passes = () => metric('passes_total\\S+');
  const listed = () => plane.api.list({ ...autoscalerOf(0), metadata: {} });

  progress('delivering');
  await plane.join(members.map(({ endpoint }) => endpoint));
  await inParallel(NAMESPACES, (index) => {
    const placement = { ...on(...clustersOf(index).map((at) => `member${at + 1}`)), ...evenly };
    const resourceSelectors = [{ apiVersion: 'apps/v1', kind: 'Deployment' }];
    return plane.api.create(
      namespace(namespaceOf(index)),
      policy('all', workload(index), placement, { resourceSelectors }),
    );
  });
  await inParallel(NAMESPACES * EACH, (index) => plane.api.create(workload(index)));
  await plane.settled(5000);
  await setLoad(members, '50m');
  await plane.settled(5000);

  async function measure(eachPeriod) {
    const read = async () => ({
      at: performance.now(),
      cpu: plane.cpu(),
      requests: await requestsTo(members),
      passes: await passes(),
      timed: await metric('pass_delay_seconds_count'),
      delay: await metric('pass_delay_seconds_sum'),
      onTime: await metric('pass_delay_seconds_bucket{le="2.5"}'),
    });
    const before = await read();
    const writes = await plane.writesDuring(async () => {
      for (let period = 0; period < PERIODS; period++) await Promise.all([eachPeriod?.(period), sleep(PERIOD_MS)]);
    });
    const after = await read();
    const grown = (figure) => after[figure] - before[figure];
    const periods = grown('at') / PERIOD_MS;
    return {
      cpu: (100 * grown('cpu')) / grown('at'),
      requests: grown('requests') / CLUSTERS / periods,
      passes: grown('passes') / periods,
      delay: (1000 * grown('delay')) / grown('timed'),
      late: grown('timed') - grown('onTime'),
      writes: writes.length,
    };
  }

  async function measureWith(from, count) {
    progress(`${count} autoscalers`);
    await inParallel(count - from, (index) => plane.api.create(autoscalerOf(from + index)));
    const isActive = (one) => conditionIn(one, 'ScalingActive')?.status === 'True';
    await until('all are active', async () => (await listed()).filter(isActive).length === count, {
      intervalMs: 2000,
      timeoutMs: 120_000,
    });
    await sleep(PERIOD_MS);
    return measure();
  }

  progress('no autoscaler');
  const none = await measure();
  const few = await measureWith(0, NAMESPACES);
  const all = await measureWith(NAMESPACES, NAMESPACES * EACH);
  progress('every figure changes in every period');
  const noisy = await measure((period) => setLoad(members, period % 2 === 0 ? '52m' : '48m'));

  record('The control plane with Redis, with no autoscaler', none.cpu, '% of a core');
  record('With 1,000 under steady load', all.cpu, '% of a core', { most: 50 });
  record('With 1,000 whose metrics change in every period', noisy.cpu, '% of a core', { most: 50 });
  record('Passes in a period', Math.min(all.passes, noisy.passes), 'passes', { least: 950 });
  record("From when a namespace's pass is due until it ends, on average", Math.max(all.delay, noisy.delay), 'ms');
  record('Passes of a namespace that ended over 2.5 s after they were due', all.late + noisy.late, 'passes');
  record('Writes in a minute of steady load', all.writes, 'writes', { most: 0 });
  record(
    'More requests to a member in a period, with 1 autoscaler in a namespace',
    few.requests - none.requests,
    'requests',
  );
  record('With 20 in a namespace', all.requests - none.requests, 'requests', {
    most: 1.25 * (few.requests - none.requests),
  });
}
