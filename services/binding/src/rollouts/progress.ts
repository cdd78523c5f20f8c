// How far a change may go now.
import { exactTimestamp, parseDuration, timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { type ClusterProgress, type RolloutStatus, type StageProgress, Steering } from '@flotilla/kinds/binding';
import { type Cluster, matchesAffinity } from '@flotilla/kinds/cluster';
import { LAST_STAGE, type Stage } from '@flotilla/kinds/rollout-policy';
import type { StringMap } from '@flotilla/kube';

const DEFAULT_DEADLINE = '10m';

/** One of the binding's clusters, as it is. */
export interface Copy {
  readonly cluster: Cluster;
  /** The revision that it has, or that it will be given if it is new. */
  readonly revision: number;
  readonly isHealthy: boolean;
}

export type Progress = Pick<RolloutStatus, 'phase' | 'message' | 'stages' | 'clusters' | 'haltedAt'>;

interface Rollout {
  readonly revision: number;
  readonly stages: readonly Stage[];
  /** What was last recorded for this revision. */
  readonly before: Progress | undefined;
  /** The binding's annotations. */
  readonly steering: StringMap | undefined;
  /** The clusters that the workload has been evicted from, and has not returned to. */
  readonly vacated: readonly Cluster[];
  /** It has no replicas, so its health proves nothing. */
  readonly isIdle: boolean;
  readonly now: number;
}

/** A stage and its clusters, in order of name. */
interface Group {
  readonly stage: Stage;
  readonly members: readonly ClusterProgress[];
  /** If it is empty only because the workload was evicted from these, and so cannot vouch for the stages after it. */
  readonly vacated?: string;
}

export const COMPLETE: Progress = { phase: 'Complete', message: 'Every cluster is sent this revision' };

const isStarted = ({ healthy }: ClusterProgress) => healthy !== undefined;
const isUnready = ({ healthy }: ClusterProgress) => healthy === false;
const namesOf = (some: readonly ClusterProgress[]) => some.map(({ name }) => name).join(', ');
const after = ({ since = '' }: ClusterProgress, duration: string) => Date.parse(since) + (parseDuration(duration) ?? 0);
const deadlineOf = (member: ClusterProgress, { deadline = DEFAULT_DEADLINE }: Stage) => after(member, deadline);
const soakedAt = ({ stage, members }: Group) => Math.max(...members.map((one) => after(one, stage.soak ?? '0')));

const hadPassed = (stage: string, { before }: Rollout) =>
  before?.stages?.some(({ name, phase }) => name === stage && phase === 'Passed') === true;

const isResumed = ({ before, steering }: Rollout) =>
  before?.haltedAt !== undefined && before.haltedAt === own(steering, Steering.resumed);

const awaitsApproval = ({ stage, members }: Group, { revision, steering }: Rollout) =>
  stage.requiresApproval === true &&
  !members.every(isStarted) &&
  !own(steering, Steering.approved)?.split(',').includes(`${revision}/${stage.name}`);

/** A stage soaks once. After that it only has to be healthy, so that scaling it does not start the wait again. */
function isThrough(group: Group, rollout: Rollout): boolean {
  const { stage, members, vacated } = group;
  const wasCurrent = rollout.before?.stages?.some(({ name, phase }) => name === stage.name && phase === 'Current');
  if (vacated) return hadPassed(stage.name, rollout) || (wasCurrent === true && isResumed(rollout));
  return members.every(({ healthy }) => healthy) && (hadPassed(stage.name, rollout) || soakedAt(group) <= rollout.now);
}

function track(copy: Copy, stage: Stage, rollout: Rollout): ClusterProgress {
  const { revision, before, now } = rollout;
  const { name } = copy.cluster.metadata;
  const old = before?.clusters?.find((one) => one.name === name && isStarted(one));
  if (!old && copy.revision !== revision) return { name, stage: stage.name, revision: copy.revision };
  if (rollout.isIdle) return { name, stage: stage.name, revision, healthy: false };
  const healthy = copy.revision === revision && copy.isHealthy;
  const keepsClock = old?.since && old.healthy === healthy && (healthy || !isResumed(rollout));
  return { name, stage: stage.name, revision, healthy, since: keepsClock ? old.since : exactTimestamp(now) };
}

function groupsOf(copies: readonly Copy[], rollout: Rollout): Group[] {
  const stages = rollout.stages.at(-1)?.clusterAffinity ? [...rollout.stages, { name: LAST_STAGE }] : rollout.stages;
  const stageOf = (cluster: Cluster) => stages.find((one) => matchesAffinity(cluster, one.clusterAffinity ?? {}));
  const groups = stages.map((stage) => ({
    stage,
    members: copies.filter(({ cluster }) => stageOf(cluster) === stage).map((copy) => track(copy, stage, rollout)),
  }));
  return groups.map((group, index) => {
    const guardsOthers = groups.slice(index + 1).some(({ members }) => !members.every(isStarted));
    const left = rollout.vacated
      .filter((cluster) => stageOf(cluster) === group.stage)
      .map(({ metadata }) => metadata.name);
    return group.members.length === 0 && guardsOthers && left.length > 0
      ? { ...group, vacated: left.join(', ') }
      : group;
  });
}

function whyHalted(groups: readonly Group[], current: Group | undefined, rollout: Rollout): string | undefined {
  const { before, revision, now } = rollout;
  if (before?.haltedAt && !isResumed(rollout)) return before.message;
  for (const { stage, members } of groups) {
    const late = members.filter((one) => isUnready(one) && deadlineOf(one, stage) <= now);
    if (late.length > 0) {
      return `Stage ${stage.name}: revision ${revision} has been unhealthy on ${namesOf(late)} for ${stage.deadline ?? DEFAULT_DEADLINE}`;
    }
    // A failover must not get a bad change past the cluster that would have caught it.
    const gone = (before?.clusters ?? []).filter(
      (one) =>
        one.stage === stage.name &&
        isStarted(one) &&
        !groups.some((group) => group.members.some(({ name }) => name === one.name)),
    );
    if (gone.length > 0 && (gone.some(isUnready) || members.length === 0) && !hadPassed(stage.name, rollout)) {
      return `Stage ${stage.name}: the workload left ${namesOf(gone)} before revision ${revision} had passed there`;
    }
  }
  return (
    current?.vacated &&
    `Stage ${current.stage.name} cannot try revision ${revision}, since the workload was moved off ${current.vacated}`
  );
}

/** What the first stage that is not through is doing, and the clusters that it starts on now. */
function stepIn(
  group: Group,
  rollout: Rollout,
): Pick<Progress, 'phase' | 'message'> & { starts?: readonly ClusterProgress[] } {
  const { stage, members } = group;
  if (own(rollout.steering, Steering.paused) === 'true') {
    return { phase: 'Paused', message: `Paused at stage ${stage.name}` };
  }
  if (awaitsApproval(group, rollout)) {
    return { phase: 'AwaitingApproval', message: `Stage ${stage.name} needs approval` };
  }
  if (rollout.isIdle) {
    return { phase: 'Progressing', message: `Stage ${stage.name} waits for the workload to have replicas` };
  }
  const unready = members.filter(isUnready);
  const starts = members
    .filter((one) => !isStarted(one))
    .slice(0, Math.max((stage.maxConcurrent ?? Infinity) - unready.length, 0));
  const awaited = members.filter((one) => unready.includes(one) || starts.includes(one));
  return awaited.length > 0
    ? { phase: 'Progressing', message: `Stage ${stage.name} waits for ${namesOf(awaited)} to be healthy`, starts }
    : { phase: 'Soaking', message: `Stage ${stage.name} is healthy, and soaks until ${timestamp(soakedAt(group))}` };
}

export function advance(copies: readonly Copy[], rollout: Rollout): { progress: Progress; againAt: number } {
  const { revision, before, now } = rollout;
  const groups = groupsOf(copies, rollout);
  const current = groups.find((group) => !isThrough(group, rollout));
  const halt = whyHalted(groups, current, rollout);
  if (!current && !halt) return { progress: COMPLETE, againAt: Infinity };

  const { starts = [], ...step } =
    current && !halt ? stepIn(current, rollout) : ({ phase: 'Halted', message: halt ?? '' } as const);
  const started = groups.map(({ stage, members }) => ({
    stage,
    members: members.map((one) =>
      starts.includes(one) ? { ...one, revision, healthy: false, since: exactTimestamp(now) } : one,
    ),
  }));
  const stages = groups.flatMap((group, index): StageProgress[] => {
    const { name } = group.stage;
    if (group.members.length === 0 && !group.vacated) {
      return rollout.stages.includes(group.stage) ? [{ name, phase: 'Empty' }] : [];
    }
    const hasPassed = hadPassed(name, rollout) || !current || index < groups.indexOf(current);
    const phase = hasPassed ? 'Passed' : group === current ? 'Current' : 'Pending';
    return [{ name, phase, awaitsApproval: awaitsApproval(group, rollout) || undefined }];
  });
  const haltedAt = halt && (isResumed(rollout) ? undefined : before?.haltedAt);
  const clocks = [
    ...started.flatMap(({ stage, members }) => members.filter(isUnready).map((one) => deadlineOf(one, stage))),
    ...(current && step.phase === 'Soaking' ? [soakedAt(current)] : []),
  ];
  return {
    progress: {
      ...step,
      stages,
      clusters: started.flatMap(({ members }) => members),
      haltedAt: halt && (haltedAt ?? exactTimestamp(now)),
    },
    againAt: halt || rollout.isIdle ? Infinity : Math.min(...clocks),
  };
}
