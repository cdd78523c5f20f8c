// 1,000 clusters, and 1,000 policies that each send a Deployment to 100 of them. The members are simulated.
import { setTimeout as sleep } from 'node:timers/promises';
import { deployment, namespace, policy } from '../support/objects.ts';
import { until } from '../support/until.ts';
import { inParallel } from '../support/in-parallel.ts';
import { controlPlane } from './control-plane.ts';
import { countedFleet } from './simulated-fleet.ts';

const [CLUSTERS, PLACEMENTS, CLUSTERS_EACH] = [1000, 1000, 100];
const GROUPS = CLUSTERS / CLUSTERS_EACH;
const [LONG_QUIET_MS, REST_MS] = [12_000, 60_000];

const app = (index) => deployment('shop', `app-${index}`, 1, { cpu: '10m' });
const groupOf = (index) => ({ group: `${index % GROUPS}` });

async function secondsOf(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

export async function breadth(bench) {
  const { progress, record } = bench;
  const { members, writes, copiesMade, untilMembers } = await countedFleet(bench, CLUSTERS);
  const plane = await controlPlane(bench);
  const { api } = plane;
  const recordSimulated = (name, ...rest) => record(`1,000 simulated clusters: ${name}`, ...rest);

  progress(`joining ${CLUSTERS} simulated members`);
  recordSimulated('until all are ready', await secondsOf(() => plane.join(members, groupOf)), 's');
  await api.create(namespace('shop'));
  await untilMembers(() => writes.length >= CLUSTERS);
  await inParallel(PLACEMENTS, (index) =>
    api.create(
      policy(`app-${index}`, app(index), { clusterAffinity: { labelSelector: { matchLabels: groupOf(index) } } }),
    ),
  );

  const [start, cpuBefore] = [performance.now(), plane.cpu()];
  await inParallel(PLACEMENTS, (index) => api.create(app(index)));
  await untilMembers(() => {
    progress('copies', copiesMade(), PLACEMENTS * CLUSTERS_EACH);
    return copiesMade() >= PLACEMENTS * CLUSTERS_EACH;
  });
  recordSimulated('until 100,000 copies are there', (performance.now() - start) / 1000, 's');
  const isReady = ({ status }) => status?.readyReplicas === CLUSTERS_EACH;
  const patiently = { timeoutMs: 1_800_000, intervalMs: 2000 };
  await until('every workload is ready', async () => (await api.list(app())).every(isReady), patiently);
  recordSimulated('until every workload is ready', (performance.now() - start) / 1000, 's');
  progress('at rest');
  await plane.settled(LONG_QUIET_MS);
  recordSimulated('CPU for each copy', (plane.cpu() - cpuBefore) / (PLACEMENTS * CLUSTERS_EACH), 'ms');

  const cpuAtRest = plane.cpu();
  await sleep(REST_MS);
  recordSimulated('share of a core at rest', (100 * (plane.cpu() - cpuAtRest)) / REST_MS, '%');
  const earlier = writes.length;
  const edit = () =>
    Promise.all([
      api.patch(app(0), { spec: { replicas: 2 } }),
      untilMembers(() => writes.length >= earlier + CLUSTERS_EACH),
    ]);
  recordSimulated('an edit, until it is on its 100 members', 1000 * (await secondsOf(edit)), 'ms');
  for (const [part, memory] of Object.entries(plane.memory())) recordSimulated(`memory of ${part}`, memory, 'MiB');
  recordSimulated('the most memory that both have had', plane.peakMemory(), 'MiB', { most: 4096 });
}
