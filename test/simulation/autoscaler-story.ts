// A run in which the load on a divided workload rises and falls, while its clusters and their metrics come and go.
import { clusterOf, manifestsOf } from '@flotilla/kinds/work';
import { isConditionTrue, isTerminating } from '@flotilla/kube';
import { federatedHpa, utilization } from '../support/autoscalers.ts';
import * as make from '../support/objects.ts';
import { trackLostWorks, workIdOf } from './checks.ts';
import { CLUSTERS } from './world.ts';

const web = make.deployment('shop', 'web', 4, { cpu: '1' });
/** Keeps the kind in use on every member. An agent that restarts would otherwise save its settings without it. */
const anchor = make.deployment('shop', 'anchor', 1);
const [MIN, MAX, WINDOW_MS] = [3, 16, 20_000];
/** One pod for each cpu of load. */
const autoscaler = federatedHpa(web, {
  minReplicas: MIN,
  maxReplicas: MAX,
  metrics: [utilization('cpu', 100)],
  behavior: {
    scaleUp: { tolerance: '0' },
    scaleDown: { tolerance: '0', stabilizationWindowSeconds: WINDOW_MS / 1000 },
  },
});
const needOf = (load) => Math.min(Math.max(load, MIN), MAX);
/** The longest that a reading can be on its way, or a process be paused with one in hand. */
const STALENESS_MS = 30_000;

function setLoad(world) {
  world.load.web = world.chance.between(1, 20);
  world.loads.push({ since: world.time.now(), load: world.load.web });
  return `put a load of ${world.load.web} on web`;
}

async function move({ chance, apply }) {
  const clusters = chance.some(CLUSTERS);
  await apply(make.policy('web', web, { ...make.on(...clusters), ...make.evenly }));
  return `divide web over ${clusters}`;
}

function hideMetrics({ chance, healAfter, members }) {
  const [member, length] = [chance.pick(members), chance.between(1000, 60_000)];
  member.hidesMetrics = true;
  healAfter(length, () => (member.hidesMetrics = false));
  return `hide the metrics of ${member.name} for ${length / 1000} s`;
}

const isWeb = ({ metadata }) => metadata.name === web.metadata.name;

/** A copy that cannot be deleted while its cluster is not Ready is not waited for, though it has some of the load. */
const hasStrandedCopy = ({ list, get, members }) =>
  list('Work')
    .filter((work) => isTerminating(work) && manifestsOf(work).some(isWeb))
    .map((work) => members.find(({ name }) => name === clusterOf(work)))
    .some(
      (member) => !isConditionTrue(get(make.cluster(member.name)), 'Ready') && member.list('deployments').some(isWeb),
    );

const copiesOfWeb = ({ members }) => members.flatMap((one) => one.list('deployments')).filter(isWeb);

/**
 * Whatever else fails, the count is never lowered to less than some recent load needs. It returns whether a copy whose
 * Work the store has lost is running, and so takes some of the load.
 */
function watchScaleDowns(world) {
  const { lost, note } = trackLostWorks(world);
  const hasLostCopy = () => copiesOfWeb(world).some((copy) => lost.has(workIdOf(copy)));
  let [replicas, isStranded, strandedAt] = [web.spec.replicas, false, -Infinity];
  world.database.onWrite = ({ isLoss }) => {
    const [before, now] = [replicas, world.time.now()];
    replicas = world.get(web).spec.replicas;
    if (isStranded) strandedAt = now;
    note({ isLoss });
    isStranded = hasStrandedCopy(world) || hasLostCopy();
    const recent = world.loads.filter((_, index, all) => !(all[index + 1]?.since < now - WINDOW_MS - STALENESS_MS));
    const need = Math.min(...recent.map(({ load }) => needOf(load)));
    if (!isLoss && strandedAt < now - STALENESS_MS && replicas < Math.min(before, need)) {
      world.fail(`web went from ${before} to ${replicas}, and needs ${need}`);
    }
  };
  return hasLostCopy;
}

export const autoscalerStory = {
  name: 'autoscaler',
  edits: [setLoad, move, hideMetrics],
  pauses: [1000, 10_000, 40_000],
  async open(world) {
    world.loads = [];
    setLoad(world);
    for (const object of [
      make.namespace('shop'),
      anchor,
      make.policy('anchor', anchor),
      web,
      make.policy('web', web, make.evenly),
      autoscaler,
    ]) {
      await world.apply(object);
    }
    const hasLostCopy = watchScaleDowns(world);
    return () => {
      const running = copiesOfWeb(world).reduce((sum, { spec }) => sum + spec.replicas, 0);
      const need = needOf(world.load.web);
      return running === need || hasLostCopy() ? [] : [`web runs ${running} replicas, and needs ${need}`];
    };
  },
};
