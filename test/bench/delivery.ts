// Deployments of six replicas onto three real API servers: written straight to them, and then through Flotilla.
import { setTimeout as sleep } from 'node:timers/promises';
import { deployment, evenly, namespace, policy } from '../support/objects.ts';
import { until } from '../support/until.ts';
import { inParallel } from '../support/in-parallel.ts';
import { controlPlane } from './control-plane.ts';
import { realFleet, watchArrivals } from './real-fleet.ts';
import { median } from './report.ts';

const BURST = 1000;
const [WARM_UPS, SINGLES, SINGLES_APART] = [5, 40, 300];

export const app = (name, replicas) => deployment('load', name, replicas, { cpu: '10m' });
const total = ({ flotilla, redis }) => flotilla + redis;

export async function medianOfSingles({ progress }, arrivalOf, submit) {
  const times = [];
  for (let index = 0; index < WARM_UPS + SINGLES; index++) {
    progress('one at a time', index, WARM_UPS + SINGLES);
    const start = performance.now();
    await Promise.all([arrivalOf(`single-${index}`), submit(`single-${index}`)]);
    times.push(performance.now() - start);
    await sleep(SINGLES_APART);
  }
  return median(times.slice(WARM_UPS));
}

export async function rateOfBurst({ progress }, arrivalOf, submit) {
  let arrived = 0;
  const arrivals = Array.from({ length: BURST }, (_, index) =>
    arrivalOf(`burst-${index}`).then(() => progress('a burst', ++arrived, BURST)),
  );
  const start = performance.now();
  await Promise.all([...arrivals, inParallel(BURST, (index) => submit(`burst-${index}`))]);
  return (BURST * 1000) / (performance.now() - start);
}

async function direct(bench) {
  const members = await realFleet(bench);
  const everywhere = (object) => Promise.all(members.map((member) => member.create(object)));
  await everywhere(namespace('load'));
  const load = [bench, await watchArrivals(members, app()), (name) => everywhere(app(name, 2))];
  return { single: await medianOfSingles(...load), rate: await rateOfBurst(...load) };
}

async function throughFlotilla(bench, command) {
  const [members, plane] = [await realFleet(bench), await controlPlane(bench, command)];
  await plane.join(members);
  await plane.api.create(namespace('load'), policy('all', app(), evenly));
  for (const member of members) await until('the namespace is there', () => member.get(namespace('load')));
  const load = [bench, await watchArrivals(members, app()), (name) => plane.api.create(app(name, 6))];
  const single = await medianOfSingles(...load);
  const [idle, cpuBefore, partsBefore] = [total(plane.memory()), plane.cpu(), plane.cpuByPart()];
  const rate = await rateOfBurst(...load);
  const [loaded, cpu] = [total(plane.memory()), (plane.cpu() - cpuBefore) / BURST];
  const parts = Object.entries(plane.cpuByPart()).map(([part, used]) => [part, (used - partsBefore[part]) / BURST]);
  await plane.settled();
  return { single, rate, idle, loaded, cpu, parts, cpuInAll: (plane.cpu() - cpuBefore) / BURST };
}

export async function delivery(bench) {
  const { record, cleanUp, baseline } = bench;
  const limit = await direct(bench).finally(cleanUp);
  const { single, rate, idle, loaded, cpu, parts, cpuInAll } = await throughFlotilla(bench).finally(cleanUp);

  record('A burst of 1,000, direct', limit.rate, '/s');
  record('A burst of 1,000, through Flotilla', rate, '/s');
  record('A burst of 1,000, as a share of direct', (100 * rate) / limit.rate, '%', { least: 50 });
  record('One Deployment, direct', limit.single, 'ms');
  record('One Deployment, through Flotilla', single, 'ms');
  record('One Deployment, as a multiple of direct', single / limit.single, 'times', { most: 2.5 });
  record('CPU for each workload, until its copies are there', cpu, 'ms');
  for (const [part, used] of parts) record(`Of that, ${part}`, used, 'ms');
  record('CPU for each workload, until its status is back', cpuInAll, 'ms');
  record('Memory, idle', idle, 'MiB', { most: 250 });
  record('Memory, after the burst', loaded, 'MiB', { most: 450 });
  if (!baseline) return;
  const other = await throughFlotilla(bench, baseline);
  record("The baseline's CPU for each workload, until its status is back", other.cpuInAll, 'ms');
  record('CPU for each workload, as a share of that', (100 * cpuInAll) / other.cpuInAll, '%', { most: 40 });
}
