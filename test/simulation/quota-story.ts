// Workloads that compete for a quota. No write may take the namespace's use above the limit.
import { jsonEqual } from '@flotilla/base/json';
import { manifestsOf } from '@flotilla/kinds/work';
import { isTerminating, revisionOf } from '@flotilla/kube';
import * as make from '../support/objects.ts';
import { CLUSTERS } from './world.ts';

const WORKLOADS = ['web', 'cart', 'search', 'mail'];
const TAINT = 'example.com/repair';
const team = (cpu, assignments) => make.quota('shop', 'team', { cpu }, assignments);
const sized = (name, replicas = 1, cpu = 1) => make.deployment('shop', name, replicas, { cpu: String(cpu) });
const forAll = (placement) =>
  make.policy('all', sized(''), placement, { resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment' }] });

// An agent's saved rules change at a restart once its last Deployment has gone, so each member keeps one.
const anchor = make.deployment('base', 'anchor', 1);
const everywhere = { clusterTolerations: [{ key: TAINT, operator: 'Exists' }] };
const BACKGROUND = [make.namespace('base'), anchor, make.policy('anchor', anchor, everywhere), make.namespace('shop')];
const inShop = ({ metadata }) => metadata.namespace === 'shop';

// These work the use out in their own way, so that a fault in the product's cannot hide itself.
const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);
const replicasIn = (clusters = []) => sum(clusters.map(({ replicas = 0 }) => replicas));
const cpuOf = ({ spec }) => Number(spec.replicaRequirements.resourceRequest.cpu);
const cpuIn = (copy) => Number(copy.spec.template.spec.containers[0].resources.requests.cpu);

function useOf(binding) {
  const { clusters, gracefulEvictionTasks = [] } = binding.spec;
  const held = [clusters, ...gracefulEvictionTasks.map(({ previous }) => previous?.clusters)];
  return isTerminating(binding) ? 0 : cpuOf(binding) * Math.max(...held.map(replicasIn));
}

/** Checks each commit as it is made. */
function watchUse(world) {
  let [bindings, createdAt, uid] = [new Map(), 0, undefined];
  /** By workload, the sizes of replica that its binding has had. */
  const admitted = new Map(WORKLOADS.map((name) => [name, new Set()]));
  world.database.onWrite = ({ isLoss }) => {
    const [before, quota] = [bindings, world.get(team())];
    bindings = new Map(
      world
        .list('ResourceBinding')
        .filter(inShop)
        .map((one) => [one.metadata.name, one]),
    );
    if (quota && quota.metadata.uid !== uid) [createdAt, uid] = [revisionOf(quota), quota.metadata.uid];
    for (const binding of bindings.values()) admitted.get(binding.spec.resource.name).add(cpuOf(binding));
    for (const copy of world
      .list('Work')
      .flatMap(manifestsOf)
      .filter((one) => one.kind === 'Deployment' && inShop(one))) {
      if (!admitted.get(copy.metadata.name).has(cpuIn(copy))) {
        world.fail(`${copy.metadata.name} was sent a size that was not admitted`);
      }
    }

    const used = sum([...bindings.values()].map(useOf));
    if (isLoss || !quota || used <= quota.spec.overall.cpu) return;
    for (const [name, binding] of bindings) {
      const was = before.get(name);
      // What was asked for before there was a quota may still be on its way.
      const isJudged = was && revisionOf(was) > createdAt;
      if (isJudged && useOf(binding) > useOf(was)) {
        world.fail(`${name} took the use to ${used} of ${quota.spec.overall.cpu}`);
      }
    }
  };
}

function* faultsAtRest({ get, list, members }) {
  const [quota, bindings] = [get(team()), list('ResourceBinding').filter(inShop)];
  const used = sum(bindings.map(useOf));
  if (quota && Number(quota.status.overallUsed?.cpu ?? 0) !== used) {
    yield `the quota's status does not show ${used} in use`;
  }
  for (const { metadata, spec, status } of bindings) {
    const needed = Number(status.quotaExceeded?.needed ?? 0);
    if (needed && used + needed <= (quota?.spec.overall.cpu ?? Infinity)) {
      yield `${metadata.name} waits though there is room`;
    }
    if (spec.pendingResize && !needed) yield `${metadata.name} has a resize that waits for nothing`;
  }
  for (const member of members) {
    const assigned = quota?.spec.staticAssignments?.find(({ clusterName }) => clusterName === member.name)?.hard;
    const [copy] = member.list('resourcequotas');
    if (assigned && !jsonEqual(copy?.spec.hard, assigned)) yield `${member.name} lacks its assignment`;
  }
  const assignments = list('Work')
    .flatMap(manifestsOf)
    .filter(({ kind }) => kind === 'ResourceQuota');
  if (assignments.length !== (quota?.spec.staticAssignments?.length ?? 0)) yield 'an assignment has outlived its entry';
}

/** Several at once, so that their decisions race. */
async function applyWorkloads({ chance, apply }) {
  const workloads = chance.some(WORKLOADS).map((name) => sized(name, chance.between(0, 5), chance.pick([1, 1, 2, 3])));
  for (const workload of workloads) await apply(workload);
  return `apply ${workloads.map((one) => `${one.metadata.name}: ${one.spec.replicas} x ${cpuIn(one)}`).join(', ')}`;
}

/** Each would fit alone. Sometimes the quota is lowered while their decisions are on their way. */
async function rush({ chance, time, list, apply }) {
  for (const object of [team(12), forAll(make.evenly), ...WORKLOADS.map((name) => sized(name))]) await apply(object);
  await time.pass(3000);
  for (const name of WORKLOADS) await apply(sized(name, 6));
  if (chance.oneIn(2)) return 'shrink all, and grow them at once';
  const hasReachedScheduler = () => list('ResourceBinding').some(({ spec }) => spec.replicas === 6);
  for (let waited = 0; waited < 100 && !hasReachedScheduler(); waited++) await time.pass(1);
  await time.pass(chance.between(1, 4));
  await apply(team(4));
  return 'shrink all, grow them at once, and lower the quota';
}

async function removeWorkload({ chance, remove }) {
  const name = chance.pick(WORKLOADS);
  await remove(sized(name));
  return `delete ${name}`;
}

async function changeQuota({ chance, apply, remove }) {
  if (chance.oneIn(8)) return remove(team()).then(() => 'delete the quota');
  const assigned = chance.oneIn(2)
    ? chance.some(CLUSTERS).map((name) => [name, { cpu: String(chance.between(1, 2)) }])
    : [];
  const quota = team(chance.between(6, 24), Object.fromEntries(assigned));
  await apply(quota);
  return `set the quota to ${JSON.stringify(quota.spec)}`;
}

async function changePlacement({ chance, apply }) {
  const placement = { ...make.on(...chance.some(CLUSTERS)), ...chance.pick([{}, make.evenly, make.evenly]) };
  await apply(forAll(placement));
  return `place them by ${JSON.stringify(placement)}`;
}

async function taintCluster({ chance, get, apply }) {
  const [cluster, evicts] = [get(make.cluster(chance.pick(CLUSTERS))), chance.oneIn(2)];
  const others = (cluster.spec.taints ?? []).filter(({ key }) => key !== TAINT);
  const taints = evicts ? [...others, { key: TAINT, effect: 'NoExecute' }] : others;
  await apply({ ...cluster, spec: { ...cluster.spec, taints } });
  return `${evicts ? 'evict from' : 'reopen'} ${cluster.metadata.name}`;
}

export const quotaStory = {
  name: 'quota',
  edits: [
    applyWorkloads,
    applyWorkloads,
    applyWorkloads,
    rush,
    removeWorkload,
    changeQuota,
    changeQuota,
    changePlacement,
    taintCluster,
  ],
  pauses: [5, 50, 1000, 6000],
  async open(world) {
    watchUse(world);
    for (const object of [...BACKGROUND, team(12), forAll(make.evenly), sized('web', 4)]) await world.apply(object);
    return () => [...faultsAtRest(world)];
  },
};
