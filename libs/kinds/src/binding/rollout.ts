// A rollout as its binding shows it, and how people steer it.
import { count, flag, int64, list, oneOf, struct, text, time } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const stageProgress = struct(
  { name: text, phase: oneOf('Pending', 'Current', 'Passed', 'Empty') },
  { awaitsApproval: flag },
);

/** `healthy` is set once the cluster has been sent the new revision, and `since` is when that last changed. */
const clusterProgress = struct({ name: text, stage: text, revision: count }, { healthy: flag, since: time });

export const rolloutStatusSchema = struct(
  {
    policy: text,
    revision: count,
    phase: oneOf('Progressing', 'Soaking', 'AwaitingApproval', 'Paused', 'Halted', 'Complete'),
    message: text,
    history: list(struct({ revision: count, createdAt: time, cause: text }, { completed: flag })),
  },
  {
    templateGeneration: int64,
    /** After an undo, earlier overrides stand in for the present ones. */
    overridesUndone: flag,
    stages: list(stageProgress),
    clusters: list(clusterProgress),
    haltedAt: time,
  },
);

export type RolloutStatus = Static<typeof rolloutStatusSchema>;
export type StageProgress = Static<typeof stageProgress>;
export type ClusterProgress = Static<typeof clusterProgress>;

/** Annotations of the binding. Each but `paused` names what it answers, so that a late one cannot apply to another. */
export const Steering = {
  /** `true`. */
  paused: 'flotilla.dev/rollout-paused',
  /** `REVISION/STAGE`, separated by commas. */
  approved: 'flotilla.dev/rollout-approved',
  /** The `haltedAt` of the halt that is to be lifted. */
  resumed: 'flotilla.dev/rollout-resumed',
  /** `FROM/TO`, two revisions. It takes effect once the template is as it was in `TO`. */
  undo: 'flotilla.dev/rollout-undo',
} as const;
