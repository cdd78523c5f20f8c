// How cost grows with the fleet's contents, and what a change, a rest and a restart take. The members are simulated.
import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel } from '../support/in-parallel.ts';
import { largeFleet } from './large-fleet.ts';

const STEPS = 10;
/** Longer than the time between two surveys of a cluster, each of which may have something to record. */
const LONG_QUIET_MS = 12_000;
const MINUTE_MS = 60_000;
const EDITS_PER_SECOND = 15;
const SAMPLES = 40;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function grow({ workloads, progress, record, series }, { plane, workload, copiesMade, untilMembers }) {
  const step = workloads / STEPS;
  const [times, sizes, costs] = [[], [], []];
  for (let count = step; count <= workloads; count += step) {
    const collectionsBefore = await plane.fullCollections();
    const [start, cpuBefore, partsBefore] = [performance.now(), plane.cpu(), plane.cpuByPart()];
    await inParallel(step, (index) => plane.api.create(workload(count - step + index)));
    await untilMembers(() => {
      progress('workloads', Math.floor(copiesMade() / 3), workloads);
      return copiesMade() >= 3 * count;
    });
    const elapsed = (await plane.settled()) - start;
    times.push({ workloads: count, elapsed: elapsed / step, CPU: (plane.cpu() - cpuBefore) / step });
    sizes.push({ workloads: count, ...plane.memory() });
    const parts = Object.entries(plane.cpuByPart()).map(([part, cpu]) => [part, (cpu - partsBefore[part]) / step]);
    costs.push({ parts, collections: (await plane.fullCollections()) - collectionsBefore });
  }
  const [first, last] = [times[0].elapsed, times.at(-1).elapsed];
  const [least, most] = [sizes[0], sizes.at(-1)].map(({ flotilla, redis }) => flotilla + redis);
  function recordStep(which, elapsed, { parts, collections }) {
    record(`Time for each of the ${which} ${step} workloads`, elapsed, 'ms');
    for (const [part, cpu] of parts) record(`CPU for each of the ${which}: ${part}`, cpu, 'ms');
    record(`Full garbage collections during the ${which}`, collections, '');
  }
  recordStep('first', first, costs[0]);
  recordStep('last', last, costs.at(-1));
  record('Growth of that time', 100 * (last / first - 1), '%', { most: 50 });
  record(`Memory with ${workloads} workloads`, most, 'MiB', { most: 1536 });
  record('Of that, Redis', sizes.at(-1).redis, 'MiB');
  record(`Memory, as a multiple of that with ${step}`, most / least, 'times', { most: STEPS });
  series('Milliseconds for each workload', times);
  series('MiB as the fleet fills', sizes);
}

async function rest({ progress, record }, { plane }) {
  progress('at rest');
  await plane.settled(LONG_QUIET_MS);
  // Some time after work stops, V8 compacts the heap. That takes seconds, so the figures say when it happened.
  async function measure(when, duration) {
    const [collectionsBefore, cpuBefore] = [await plane.fullCollections(), plane.cpu()];
    await sleep(duration);
    record(`${when}: share of a core`, (100 * (plane.cpu() - cpuBefore)) / duration, '%', { most: 3 });
    record(`${when}: full garbage collections`, (await plane.fullCollections()) - collectionsBefore, '');
  }
  const writes = await plane.writesDuring(async () => {
    await measure('The first minute at rest', MINUTE_MS);
    await measure('The next two', 2 * MINUTE_MS);
  });
  record('At rest: writes', writes.length, '', { most: 0 });
}

async function change({ workloads, progress, record }, { plane, clusters, policyOf, placementOn, teamOf, cellOf }) {
  async function measure(what, target, patch, isAffected) {
    progress(what);
    const before = await plane.reconciles();
    const keys = await plane.writesDuring(() =>
      plane.api.patch(target, patch).then(() => plane.settled(LONG_QUIET_MS)),
    );
    const touched = new Set(keys.flatMap((key) => /\/app-(\d+)/.exec(key)?.[1] ?? []).map(Number));
    const affected = Array.from({ length: workloads }, (_, index) => index).filter(isAffected);
    if (!affected.every((index) => touched.has(index))) throw new Error(`${what} did not reach all that it should`);
    record(`${what}, which affects ${affected.length}: others written`, touched.size - affected.length, '', {
      most: 0,
    });
    record(`${what}: reconciles`, (await plane.reconciles()) - before, '');
  }
  const labelling = (labels) => ({ metadata: { labels } });
  await measure('A label that no policy reads', clusters[1], labelling({ colour: 'red' }), () => false);
  await measure('A label that adds a cluster', clusters.at(-1), labelling({ cell: '0' }), (one) => cellOf(one) === 0);
  await measure('A policy edit', policyOf(1), { spec: { placement: placementOn(2) } }, (one) => teamOf(one) === 1);
}

/** Each round makes a workload, scales an old one, and deletes the one made a while ago. */
async function churn({ workloads, churnMinutes, progress, record, series }, { plane, workload }) {
  const [rounds, start, samples] = [(churnMinutes * 60 * EDITS_PER_SECOND) / 3, performance.now(), []];
  const cpuBefore = plane.cpu();
  const passing = (round) => workload(round, `passing-${round}`);
  for (let round = 1; round <= rounds; round++) {
    await Promise.all([
      plane.api.create(passing(round)),
      plane.api.patch(workload(round % workloads), { spec: { replicas: 16 + 4 * Math.floor(round / workloads) } }),
      plane.api.remove(passing(Math.max(round - 20, 0))),
      sleep(Math.max(start + (round * 3000) / EDITS_PER_SECOND - performance.now(), 0)),
    ]);
    progress('churn', round, rounds);
    const minutes = (churnMinutes * round) / rounds;
    if (samples.length < Math.floor((SAMPLES * round) / rounds)) samples.push({ minutes, ...plane.memory() });
  }
  record('Churn: share of a core', (100 * (plane.cpu() - cpuBefore)) / (performance.now() - start), '%', { most: 20 });
  for (const part of ['flotilla', 'redis']) {
    const [early, late] = [samples.slice(0, SAMPLES / 4), samples.slice(-SAMPLES / 4)].map((some) =>
      mean(some.map((sample) => sample[part])),
    );
    record(`Churn: growth of ${part}, first quarter to last`, 100 * (late / early - 1), '%', { most: 5 });
  }
  series('MiB under churn', samples);
}

async function restart({ progress, record }, { plane, workload, writes, untilMembers }) {
  progress('a restart');
  await plane.settled(LONG_QUIET_MS);
  await plane.stop();
  const [edited, earlier] = [workload(2), writes.length];
  const isOfEdit = (path) => /\/app-2\b/.test(path);
  const keys = await plane.writesDuring(async () => {
    const start = performance.now();
    await plane.start();
    const readyAt = performance.now();
    await plane.api.patch(edited, { spec: { replicas: 3 } });
    await untilMembers(() => writes.slice(earlier).filter(isOfEdit).length >= 3);
    record('Restart: until ready', (readyAt - start) / 1000, 's', { most: 30 });
    record('Restart: an edit made then, until it is on its members', (performance.now() - readyAt) / 1000, 's');
    record('Restart: until all is checked', ((await plane.settled(LONG_QUIET_MS)) - start) / 1000, 's', { most: 30 });
    record('Restart: reconciles', await plane.reconciles(), '');
    record('Restart: CPU of the JavaScript thread', plane.cpuByPart()['the JavaScript thread'] / 1000, 's');
  });
  const others = [...keys, ...writes.slice(earlier)].filter((key) => !isOfEdit(key));
  if (others.length > 0) progress(`a restart wrote ${others.slice(0, 10).join(', ')}`);
  record('Restart: other writes, to the store or to members', others.length, '', { most: 0 });
}

export async function scale(bench) {
  const fleet = await largeFleet(bench);
  for (const stage of [grow, rest, change, churn, restart]) await stage(bench, fleet);
}
