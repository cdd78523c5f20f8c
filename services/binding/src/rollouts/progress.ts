// How far a change may go now.
import { exactTimestamp, timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { type ClusterProgress, type StageProgress, Steering } from '@flotilla/kinds/binding';
import type { Stage } from '@flotilla/kinds/rollout-policy';
import {
  after,
  awaitedRun,
  awaitsApproval,
  type Copy,
  type Group,
  groupsOf,
  hadPassed,
  isResumed,
  isStarted,
  isThrough,
  type Progress,
  type Rollout,
  type Run,
  soakedAt,
} from './stages.ts';

const DEFAULT_DEADLINE = '10m';

export interface Advance {
  readonly progress: Progress;
  readonly againAt: number;
  /** The stage whose Job is to be running. */
  readonly testing?: Group;
}

interface Step extends Pick<Progress, 'phase' | 'message' | 'resumeSkips'> {
  /** The clusters that it starts on now. */
  readonly starts?: readonly ClusterProgress[];
  readonly againAt?: number;
}

type Halt = Pick<Progress, 'message' | 'resumeSkips'>;

export const COMPLETE: Advance = {
  progress: { phase: 'Complete', message: 'Every cluster is sent this revision' },
  againAt: Infinity,
};

const isUnready = ({ healthy }: ClusterProgress) => healthy === false;
const namesOf = (some: readonly ClusterProgress[]) => some.map(({ name }) => name).join(', ');
const deadlineOf = ({ deadline = DEFAULT_DEADLINE }: Stage) => deadline;
const runDeadlineOf = (run: Run, { stage }: Group) =>
  run.startedAt ? after(run.startedAt, deadlineOf(stage)) : Infinity;

/** The message says what a resume would do, since every view of a rollout shows the message. */
const skippable = (stage: string, why: string): Halt => ({
  message: `${why}. A resume skips the stage`,
  resumeSkips: stage,
});

function whyHalted(
  copies: readonly Copy[],
  groups: readonly Group[],
  current: Group | undefined,
  rollout: Rollout,
): Halt | undefined {
  const { before, revision, now } = rollout;
  if (before?.haltedAt && !isResumed(rollout)) return { message: before.message, resumeSkips: before.resumeSkips };
  const failures = new Map(copies.map(({ cluster, failure }) => [cluster.metadata.name, failure]));
  for (const { stage, members, vacated } of groups) {
    const failed = members.find((one) => isUnready(one) && failures.get(one.name));
    if (failed) return { message: `Stage ${stage.name}: on ${failed.name}, ${failures.get(failed.name) ?? ''}` };
    const late = members.filter((one) => isUnready(one) && after(one.since, deadlineOf(stage)) <= now);
    if (late.length > 0) {
      return {
        message: `Stage ${stage.name}: revision ${revision} has been unhealthy on ${namesOf(late)} for ${deadlineOf(stage)}`,
      };
    }
    // A failover must not get a bad change past the cluster that would have caught it.
    const gone = (before?.clusters ?? []).filter(
      (one) =>
        one.stage === stage.name &&
        isStarted(one) &&
        !groups.some((group) => group.members.some(({ name }) => name === one.name)),
    );
    if (gone.length > 0 && (gone.some(isUnready) || members.length === 0) && !hadPassed(stage.name, rollout)) {
      const message = `Stage ${stage.name}: the workload left ${namesOf(gone)} before revision ${revision} had passed there`;
      return vacated ? skippable(stage.name, message) : { message };
    }
  }
  if (!current) return undefined;
  const [{ name }, run] = [current.stage, awaitedRun(current, rollout)];
  if (current.vacated) {
    const message = `Stage ${name} cannot try revision ${revision}, since the workload was moved off ${current.vacated}`;
    return skippable(name, message);
  }
  if (run?.outcome === 'Failed') return { message: `Stage ${name}: Job ${run.name} has failed` };
  return run && runDeadlineOf(run, current) <= now
    ? { message: `Stage ${name}: Job ${run.name} has not completed in ${deadlineOf(current.stage)}` }
    : undefined;
}

/** What the first stage that is not through is doing. */
function stepIn(group: Group, rollout: Rollout): Step {
  const { stage, members } = group;
  const waits = (what: string) => `Stage ${stage.name} waits for ${what}`;
  if (own(rollout.steering, Steering.paused) === 'true') {
    return { phase: 'Paused', message: `Paused at stage ${stage.name}` };
  }
  if (awaitsApproval(group, rollout)) {
    return { phase: 'AwaitingApproval', message: `Stage ${stage.name} needs approval` };
  }
  if (rollout.isIdle) return { phase: 'Progressing', message: waits('the workload to have replicas') };
  if (rollout.isSuperseded) return { phase: 'Progressing', message: waits('the next revision') };

  const [unready, unsent] = [members.filter(isUnready), members.filter((one) => !isStarted(one))];
  const openings = unsent.map(({ name }) => rollout.gates.closedUntil(name, stage));
  const opensAt = Math.min(...openings.map((time) => time ?? Infinity));
  const starts = unsent
    .filter((_, index) => openings[index] === undefined)
    .slice(0, Math.max((stage.maxConcurrent ?? Infinity) - unready.length, 0));
  const awaited = members.filter((one) => unready.includes(one) || starts.includes(one));
  if (awaited.length > 0) {
    return { phase: 'Progressing', message: waits(`${namesOf(awaited)} to be healthy`), starts, againAt: opensAt };
  }
  if (unsent.length > 0) {
    const message = waits(`a maintenance window on ${namesOf(unsent)}. The next opens at ${timestamp(opensAt)}`);
    return { phase: 'AwaitingWindow', message, againAt: opensAt };
  }
  const [run, againAt] = [awaitedRun(group, rollout), soakedAt(group)];
  return run
    ? { phase: 'Progressing', message: waits(`Job ${run.name} to complete`), againAt: runDeadlineOf(run, group) }
    : { phase: 'Soaking', message: `Stage ${stage.name} is healthy, and soaks until ${timestamp(againAt)}`, againAt };
}

export function advance(copies: readonly Copy[], rollout: Rollout): Advance {
  const { revision, before, gates, now } = rollout;
  const groups = groupsOf(copies, rollout);
  const current = groups.find((group) => !isThrough(group, rollout));
  const halt = whyHalted(copies, groups, current, rollout);
  if (!current && !halt) return COMPLETE;

  const {
    starts = [],
    againAt = Infinity,
    ...step
  }: Step = current && !halt ? stepIn(current, rollout) : { phase: 'Halted', message: '', ...halt };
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
    const approvedBy = gates.approvers.get(name);
    return [{ name, phase, awaitsApproval: awaitsApproval(group, rollout) || undefined, approvedBy }];
  });
  const haltedAt = halt && (isResumed(rollout) ? undefined : before?.haltedAt);
  const deadlines = started.flatMap(({ stage, members }) =>
    members.filter(isUnready).map(({ since }) => after(since, deadlineOf(stage))),
  );
  return {
    progress: {
      ...step,
      stages,
      clusters: started.flatMap(({ members }) => members),
      haltedAt: halt && (haltedAt ?? exactTimestamp(now)),
    },
    againAt: halt || rollout.isIdle ? Infinity : Math.min(againAt, ...deadlines),
    testing: current && step.phase === 'Progressing' && awaitedRun(current, rollout) ? current : undefined,
  };
}
