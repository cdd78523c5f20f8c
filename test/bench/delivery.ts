// Deployments of six replicas onto three real API servers: written straight to them, and then through Flotilla.
import { setTimeout as sleep } from 'node:timers/promises';
import { collectionPath } from '../support/api.ts';
import { deployment, evenly, namespace, policy } from '../support/objects.ts';
import { realMember } from '../support/real-member.ts';
import { until } from '../support/until.ts';
import { controlPlane, inParallel } from './control-plane.ts';

const BURST = 1000;
const [WARM_UPS, SINGLES, SINGLES_APART] = [5, 40, 300];

const app = (name, replicas) => deployment('load', name, replicas, { cpu: '10m' });
const total = ({ flotilla, redis }) => flotilla + redis;

async function newMembers({ defer, progress }) {
  progress('starting three members');
  return Promise.all([1, 2, 3].map(() => realMember(defer, { 'authorization-mode': 'RBAC' })));
}

/** Gives, for a name, when every member has its copy. */
async function watchArrivals(members) {
  const [awaited, path] = [new Map(), collectionPath(app())];
  async function watch(member, version) {
    for await (const { type, object } of member.stream(`${path}?watch=true&resourceVersion=${version}`)) {
      if (type === 'ERROR') throw new Error(object.message);
      if (type === 'ADDED' && object.spec.replicas === 2) awaited.get(object.metadata.name)();
    }
  }
  const lists = await Promise.all(members.map((member) => member.call('GET', path)));
  const failure = Promise.all(members.map((member, index) => watch(member, lists[index].metadata.resourceVersion)));
  return (name) => {
    let copies = 0;
    return Promise.race([failure, new Promise((resolve) => awaited.set(name, () => ++copies === 3 && resolve()))]);
  };
}

async function medianOfSingles({ progress }, arrivalOf, submit) {
  const times = [];
  for (let index = 0; index < WARM_UPS + SINGLES; index++) {
    progress('one at a time', index, WARM_UPS + SINGLES);
    const start = performance.now();
    await Promise.all([arrivalOf(`single-${index}`), submit(`single-${index}`)]);
    times.push(performance.now() - start);
    await sleep(SINGLES_APART);
  }
  return times.slice(WARM_UPS).sort((a, b) => a - b)[SINGLES / 2];
}

async function rateOfBurst({ progress }, arrivalOf, submit) {
  let arrived = 0;
  const arrivals = Array.from({ length: BURST }, (_, index) =>
    arrivalOf(`burst-${index}`).then(() => progress('a burst', ++arrived, BURST)),
  );
  const start = performance.now();
  await Promise.all([...arrivals, inParallel(BURST, (index) => submit(`burst-${index}`))]);
  return (BURST * 1000) / (performance.now() - start);
}

async function direct(bench) {
  const members = await newMembers(bench);
  const everywhere = (object) => Promise.all(members.map((member) => member.create(object)));
  await everywhere(namespace('load'));
  const load = [bench, await watchArrivals(members), (name) => everywhere(app(name, 2))];
  return { single: await medianOfSingles(...load), rate: await rateOfBurst(...load) };
}

export async function delivery(bench) {
  const { record, cleanUp } = bench;
  const limit = await direct(bench);
  await cleanUp();

  const [members, plane] = [await newMembers(bench), await controlPlane(bench)];
  await plane.join(members);
  await plane.api.create(namespace('load'), policy('all', app(), evenly));
  for (const member of members) await until('the namespace is there', () => member.get(namespace('load')));
  const load = [bench, await watchArrivals(members), (name) => plane.api.create(app(name, 6))];
  const single = await medianOfSingles(...load);
  const [idle, cpuBefore, partsBefore] = [total(plane.memory()), plane.cpu(), plane.cpuByPart()];
  const rate = await rateOfBurst(...load);
  const [loaded, cpuAtArrival, parts] = [total(plane.memory()), plane.cpu(), plane.cpuByPart()];
  await plane.settled();

  record('A burst of 1,000, direct', limit.rate, '/s');
  record('A burst of 1,000, through Flotilla', rate, '/s');
  record('A burst of 1,000, as a share of direct', (100 * rate) / limit.rate, '%', { least: 50 });
  record('One Deployment, direct', limit.single, 'ms');
  record('One Deployment, through Flotilla', single, 'ms');
  record('One Deployment, as a multiple of direct', single / limit.single, 'times', { most: 2.5 });
  record('CPU for each workload, until its copies are there', (cpuAtArrival - cpuBefore) / BURST, 'ms', { most: 10 });
  for (const part in parts) record(`Of that, ${part}`, (parts[part] - partsBefore[part]) / BURST, 'ms');
  record('CPU for each workload, until its status is back', (plane.cpu() - cpuBefore) / BURST, 'ms');
  record('Memory, idle', idle, 'MiB', { most: 250 });
  record('Memory, after the burst', loaded, 'MiB', { most: 450 });
}
