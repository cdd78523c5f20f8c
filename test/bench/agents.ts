// Pull clusters: real agents beside three real API servers, and then 1,000 agents of members in memory.
import { setTimeout as sleep } from 'node:timers/promises';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { flotilla } from '../support/flotilla.ts';
import { cluster, conditionIn, configMap, evenly, namespace, policy, works } from '../support/objects.ts';
import { until } from '../support/until.ts';
import { controlPlane } from './control-plane.ts';
import { app, medianOfSingles, rateOfBurst } from './delivery.ts';
import { realFleet, watchArrivals } from './real-fleet.ts';
import { startSimulatedAgents } from './simulated-agents.ts';
import { memoryOf, peakMemoryOf } from './usage.ts';

const [AGENTS, WORKS_EACH] = [1000, 10];
const IDLE_MS = 60_000;

const readyIn = async ({ api }) =>
  (await api.list(cluster())).filter((one) => conditionIn(one, 'Ready')?.status === 'True' && one.status.apiEnablements)
    .length;

async function behindAgents({ defer }, plane, members) {
  const { dataDir } = plane;
  const running = [];
  for (const [index, member] of members.entries()) {
    await joinForPull(dataDir, dataDir, `member${index + 1}`);
    running.push(flotilla(agentArguments(dataDir, `member${index + 1}`, member)));
    defer(() => running[index].stop('SIGKILL'));
  }
  await until('the clusters are ready', async () => (await readyIn(plane)) === members.length);
  return running;
}

async function onRealMembers(bench, mode) {
  const [members, plane] = [await realFleet(bench), await controlPlane(bench)];
  const running = await (mode === 'Pull' ? behindAgents(bench, plane, members) : plane.join(members));
  await plane.api.create(namespace('load'), policy('all', app(), evenly));
  for (const member of members) await until('the namespace is there', () => member.get(namespace('load')));
  const arrivalOf = await watchArrivals(members, app());
  const load = [bench, arrivalOf, (name) => plane.api.create(app(name, 6))];
  const single = await medianOfSingles(...load);
  const editing = (name) => plane.api.patch(app(name), { spec: { minReadySeconds: 1 } });
  const edit = await medianOfSingles(bench, (name) => arrivalOf(name, 2), editing);
  const rate = await rateOfBurst(...load);
  if (mode === 'Push') return { single, edit, rate };

  const secrets = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: 'flotilla-agent' } };
  await until('the Works are saved', async () => (await members[0].list(secrets)).length > 1000, { intervalMs: 2000 });
  await plane.settled();
  const most = (read) => Math.max(...running.map(({ pid }) => read(pid)));
  return { single, edit, rate, memory: most(memoryOf), peak: most(peakMemoryOf) };
}

async function manyAgents(bench) {
  const [{ record, progress }, plane] = [bench, await controlPlane(bench)];
  const metric = (name) => plane.sumOfMetrics(new RegExp(`^flotilla_${name} (\\d+)`, 'gm'));
  const fleet = await startSimulatedAgents(bench, plane, AGENTS);
  await until('the clusters are ready', async () => (await readyIn(plane)) === AGENTS, { intervalMs: 3000 });
  progress('delivering');
  const maps = Array.from({ length: WORKS_EACH - 1 }, (_, index) => configMap('load', `settings-${index}`));
  await plane.api.create(namespace('load'), policy('all', configMap('load'), {}), ...maps);
  const isApplied = (work) => conditionIn(work, 'Applied')?.status === 'True';
  const applied = async () => (await plane.api.list(works)).filter(isApplied).length;
  await until('all is applied', async () => (await applied()) === AGENTS * WORKS_EACH, {
    intervalMs: 10_000,
    timeoutMs: 600_000,
  });
  await plane.settled(5000);

  progress('idle');
  const before = plane.cpu();
  await sleep(IDLE_MS);
  record(
    '1,000 simulated agents, idle: the control plane with Redis',
    (100 * (plane.cpu() - before)) / IDLE_MS,
    '% of a core',
    { most: 10 },
  );

  progress('restarting');
  await plane.stop();
  await until('every agent has noticed', async () => (await fleet.connected()) === 0);
  const start = performance.now();
  await plane.start();
  await until('every agent is back', async () => (await fleet.connected()) === AGENTS, { intervalMs: 250 });
  record('From starting the control plane again until all are back', (performance.now() - start) / 1000, 's', {
    most: 30,
  });
  await plane.settled(5000);
  record('Manifests sent again', await metric('agent_works_sent_total'), 'Works', { most: 0 });
  record('Clusters that are not Ready then', AGENTS - (await readyIn(plane)), 'clusters', { most: 0 });
}

export async function agents(bench) {
  const { record, cleanUp } = bench;
  const push = await onRealMembers(bench, 'Push').finally(cleanUp);
  const pull = await onRealMembers(bench, 'Pull').finally(cleanUp);
  for (const [figure, what] of [
    ['single', 'One new Deployment'],
    ['edit', 'One edit'],
  ]) {
    record(`${what}, by Push`, push[figure], 'ms');
    record(`${what}, by Pull`, pull[figure], 'ms');
    record(`${what}, Pull as a multiple of Push`, pull[figure] / push[figure], 'times', { most: 1.5 });
  }
  record('A burst of 1,000, by Push', push.rate, '/s');
  record('A burst of 1,000, by Pull', pull.rate, '/s');
  record('Memory of an agent with 1,000 Works', pull.memory, 'MiB', { most: 120 });
  record('Its peak', pull.peak, 'MiB');
  await manyAgents(bench);
}
