// A run in which Jobs are moved while they run, and cleaned up when they have finished. None may run twice.
import { timestamp } from '@flotilla/base';
import { clusterOf, manifestsOf, Mark } from '@flotilla/kinds/work';
import { isTerminating, uidOf } from '@flotilla/kube';
import * as make from '../support/objects.ts';
import { tainting } from './steps.ts';
import { CLUSTERS } from './world.ts';

const NAMES = ['report', 'export', 'train'];
/** Keeps the kind in use on every member. An agent that restarts would otherwise save its settings without it. */
const anchor = make.job('shop', 'anchor', { suspend: true });
const everywhere = { clusterTolerations: [{ key: 'example.com/repair', operator: 'Exists' }] };

const templateUidOf = ({ metadata }) => metadata.annotations[Mark.templateUid];
const isComplete = (job) => make.conditionIn(job, 'Complete')?.status === 'True';
const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

function placementFrom(chance, { isDivided }) {
  return { ...make.on(...chance.some(CLUSTERS)), ...(isDivided && make.evenly) };
}

/** In place of any of the same name. */
async function submit({ chance, apply, remove, jobs }) {
  const [name, completions] = [chance.pick(NAMES), chance.between(2, 9)];
  const mode = chance.pick(['divided', 'divided', 'indexed', 'duplicated']);
  const indexing = mode === 'indexed' && { completionMode: 'Indexed' };
  const template = make.job('shop', name, { completions, parallelism: 3, ...indexing });
  const job = {
    name,
    completions,
    isDivided: mode !== 'duplicated',
    /** How many pods each copy has had succeed. */
    runs: new Map(),
    notReady: new Set(),
    unstopped: new Set(),
  };
  await remove(template);
  await apply(make.policy(name, template, placementFrom(chance, job)));
  jobs.set(uidOf(await apply(template)), job);
  return `submit ${name}: ${completions} completions, ${mode}`;
}

async function move({ chance, list, apply, jobs }) {
  const template = chance.pick(list('Job').filter((one) => jobs.has(uidOf(one))));
  const placement = placementFrom(chance, jobs.get(uidOf(template)));
  await apply(make.policy(template.metadata.name, template, placement));
  return `move ${template.metadata.name} to ${placement.clusterAffinity.clusterNames}`;
}

/** Whoever next deletes a copy dies a moment later, somewhere between that and the report of it. */
async function moveAndCrash(world) {
  const { chance, time, members, agents, processes } = world;
  const [afterMs, downMs] = [chance.between(0, 20), chance.between(0, 5000)];
  for (const member of members) {
    member.onDelete = () => {
      for (const one of members) one.onDelete = () => undefined;
      if (!world.network.isRough) return;
      const own = agents.filter((agent) => agent.member === member);
      const writers = own.length > 0 ? own : processes.filter(({ services }) => services.includes('executor'));
      time.after(afterMs, () => writers.forEach((writer) => writer.kill(downMs)));
      world.healAfter(afterMs + downMs);
      world.log(`  what delivers to ${member.name} is killed ${afterMs} ms after a deletion`);
    };
  }
  return `${await move(world)}, and kill what next deletes a copy`;
}

async function changeTaint(world) {
  const [name, effect] = [world.chance.pick(CLUSTERS), world.chance.oneIn(2) ? 'NoExecute' : undefined];
  await tainting(name, effect)(world);
  return `${effect ? 'taint' : 'untaint'} ${name}`;
}

/** As a member's own TTL or a person would. Of a copy that was never reported, Flotilla cannot know that it existed. */
function cleanUp({ chance, list, members }) {
  const reported = list('Work').flatMap(({ status }) => status?.manifestStatuses?.map((one) => one.delivered?.uid));
  const member = chance.pick(members);
  const finished = member.list('jobs').filter((copy) => isComplete(copy) && reported.includes(uidOf(copy)));
  for (const copy of finished) member.remove('jobs', copy);
  return `clean up ${finished.length} finished Jobs on ${member.name}`;
}

/** Work is done again if its cluster was not Ready and so could not be asked, or if a create came too late to be stopped. */
const countedIn = ({ runs, notReady, unstopped }) =>
  [...runs.values()].filter(({ cluster, isLate }) => !isLate && !(notReady.has(cluster) && unstopped.has(cluster)));

function checkRunsOnce(world, job, cluster) {
  const runs = countedIn(job);
  const succeeded = sum(
    runs
      .filter((run) => job.isDivided || (run.cluster === cluster && run.succeeded === job.completions))
      .map((run) => run.succeeded),
  );
  if (succeeded > job.completions) {
    world.fail(`a Job ran twice: ${succeeded} pods of ${job.name} for ${job.completions}`);
  }
}

/** A member's Job controller: one pod after another succeeds, for as long as the copy is there. */
function runJobs(world, member) {
  const { time, chance, jobs } = world;
  function succeed(uid) {
    const copy = member.list('jobs').find((one) => uidOf(one) === uid);
    if (!copy) return;
    const [job, succeeded] = [jobs.get(templateUidOf(copy)), (copy.status?.succeeded ?? 0) + 1];
    if (copy.spec.parallelism === 0) return later(uid);
    const [isDone, now] = [succeeded >= copy.spec.completions, timestamp(time.now())];
    const conditions = [{ type: 'Complete', status: 'True', lastTransitionTime: now }];
    const status = { succeeded, ...(isDone ? { conditions, completionTime: now } : { active: 1 }) };
    member.put('jobs', { ...copy, status });
    world.log(`  ${copy.metadata.name} on ${member.name} has done ${succeeded} of ${copy.spec.completions}`);
    job.runs.set(uid, { cluster: member.name, succeeded, isLate: member.lateCopies.has(uid) });
    checkRunsOnce(world, job, member.name);
    if (!isDone) later(uid);
  }
  const later = (uid) => time.after(chance.between(200, 6000), () => succeed(uid));
  const known = new Set();
  member.onPut = (copy) => {
    if (copy.kind !== 'Job' || copy.spec.suspend || known.has(uidOf(copy))) return;
    known.add(uidOf(copy));
    later(uidOf(copy));
  };
}

/** Notes what excuses work that is done again. */
function watchMoves({ database, list, jobs }) {
  database.onWrite = () => {
    // A store that has gone back has forgotten what ran.
    database.secure();
    for (const cluster of list('Cluster').filter((one) => make.conditionIn(one, 'Ready')?.status !== 'True')) {
      for (const job of jobs.values()) job.notReady.add(cluster.metadata.name);
    }
    for (const work of list('Work').filter((one) => isTerminating(one) && !one.status?.jobStopped)) {
      jobs.get(templateUidOf(manifestsOf(work)[0]))?.unstopped.add(clusterOf(work));
    }
  };
}

function* faultsAtEnd({ list, get, jobs }) {
  const isInDoubt = ({ status }) => status?.applyErrors?.some(({ reason }) => reason === 'JobOutcomeUnknown');
  const inDoubt = list('Work').filter(isInDoubt).flatMap(manifestsOf).map(templateUidOf);
  for (const template of list('Job').filter((one) => jobs.has(uidOf(one)))) {
    const { name, completions, runs } = jobs.get(uidOf(template));
    const succeeded = sum([...runs.values()].map((run) => run.succeeded));
    if (isComplete(template) && succeeded < completions) {
      yield `the status is untrue: ${name} is complete after ${succeeded} of ${completions} pods`;
    }
    const hasEnded = get(make.bindingOf(template)).status.job?.outcome;
    if (!hasEnded && !inDoubt.includes(uidOf(template))) yield `the Job ${name} has not ended`;
  }
}

export const jobStory = {
  name: 'job',
  edits: [submit, move, moveAndCrash, changeTaint, cleanUp],
  pauses: [100, 1000, 6000, 15_000],
  async open(world) {
    world.jobs = new Map();
    for (const member of world.members) runJobs(world, member);
    // Until then no cluster is Ready, which would excuse everything.
    await world.time.pass(10_000);
    watchMoves(world);
    for (const object of [make.namespace('shop'), anchor, make.policy('anchor', anchor, everywhere)]) {
      await world.apply(object);
    }
    world.log(await submit(world));
    return () => [...faultsAtEnd(world)];
  },
  /** So that every Job has somewhere to run. */
  async close(world) {
    for (const name of CLUSTERS) await tainting(name, undefined)(world);
  },
};
