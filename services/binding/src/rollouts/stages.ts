// A rollout's clusters by stage, and whether each stage has passed.
import { exactTimestamp, parseDuration } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { type ClusterProgress, type JobOutcome, type RolloutStatus, Steering } from '@flotilla/kinds/binding';
import { type Cluster, matchesAffinity } from '@flotilla/kinds/cluster';
import { LAST_STAGE, type Stage } from '@flotilla/kinds/rollout-policy';
import type { StringMap } from '@flotilla/kube';

/** One of the rollout's clusters, as it is. */
export interface Copy {
  readonly cluster: Cluster;
  /** The revision that it has, or that it will be given if it is new. */
  readonly revision: number;
  readonly isHealthy: boolean;
  /** Why it will never be healthy on this revision, if that is known. */
  readonly failure?: string;
}

export type Progress = Pick<RolloutStatus, 'phase' | 'message' | 'stages' | 'clusters' | 'haltedAt' | 'resumeSkips'>;

/** A stage's Job, for this revision. */
export interface Run {
  readonly name: string;
  readonly startedAt?: string;
  readonly outcome?: JobOutcome;
}

/** What must be so, apart from health, before a stage begins or passes. */
export interface Gates {
  /** By stage. One that was approved by an annotation has no name. */
  readonly approvers: ReadonlyMap<string, string | undefined>;
  /** Nothing for a stage with no Job. */
  runOf(stage: Stage): Run | undefined;
  /** Nothing if the cluster may be sent a change now. */
  closedUntil(cluster: string, stage: Stage): number | undefined;
}

export interface Rollout {
  readonly revision: number;
  readonly stages: readonly Stage[];
  readonly gates: Gates;
  /** What was last recorded for this revision. */
  readonly before: Progress | undefined;
  /** The annotations of the binding, or of the release's policy. */
  readonly steering: StringMap | undefined;
  /** The clusters that a workload has been moved off, and has not returned to. The rest of a release may still be there. */
  readonly vacated: readonly Cluster[];
  /** It has no replicas, so its health proves nothing. */
  readonly isIdle: boolean;
  /** A newer revision is on its way. */
  readonly isSuperseded?: boolean;
  readonly now: number;
}

/** A stage and its clusters, in order of name. */
export interface Group {
  readonly stage: Stage;
  readonly members: readonly ClusterProgress[];
  /** If a workload was moved off all its clusters, so that it cannot vouch for the stages after it: their names. */
  readonly vacated?: string;
}

export const isStarted = ({ healthy }: ClusterProgress): boolean => healthy !== undefined;

export const after = (since: string | undefined, duration: string): number =>
  Date.parse(since ?? '') + (parseDuration(duration) ?? 0);

export const soakedAt = ({ stage, members }: Group): number =>
  Math.max(...members.map(({ since }) => after(since, stage.soak ?? '0')));

export const hadPassed = (stage: string, { before }: Rollout): boolean =>
  before?.stages?.some(({ name, phase }) => name === stage && phase === 'Passed') === true;

export const isResumed = ({ before, steering }: Rollout): boolean =>
  before?.haltedAt !== undefined && before.haltedAt === own(steering, Steering.resumed);

export const awaitsApproval = ({ stage, members }: Group, { gates }: Rollout): boolean =>
  stage.requiresApproval === true && !members.every(isStarted) && !gates.approvers.has(stage.name);

/** The Job that a stage waits for, once its clusters are healthy. */
export function awaitedRun({ stage, members }: Group, rollout: Rollout): Run | undefined {
  const isDue = members.length > 0 && members.every(({ healthy }) => healthy) && !hadPassed(stage.name, rollout);
  const run = isDue ? rollout.gates.runOf(stage) : undefined;
  return run?.outcome === 'Complete' ? undefined : run;
}

/** A stage soaks once. After that it only has to be healthy, so that scaling it does not start the wait again. */
export function isThrough(group: Group, rollout: Rollout): boolean {
  const { stage, members, vacated } = group;
  const hasPassed = hadPassed(stage.name, rollout);
  // Whoever lifts a halt that had another cause has not asked to skip anything.
  const isSkipped = isResumed(rollout) && rollout.before?.resumeSkips === stage.name;
  if (vacated) return hasPassed || (isSkipped && !awaitsApproval(group, rollout));
  return (
    members.every(({ healthy }) => healthy) &&
    (hasPassed || (soakedAt(group) <= rollout.now && !awaitedRun(group, rollout)))
  );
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

export function groupsOf(copies: readonly Copy[], rollout: Rollout): Group[] {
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
    return guardsOthers && left.length > 0 && group.members.every(({ name }) => left.includes(name))
      ? { ...group, vacated: left.join(', ') }
      : group;
  });
}
