// A rollout as its binding or its release shows it, and how people steer it.
import type { ObjectName } from '@flotilla/kube';
import { count, described, flag, int64, list, oneOf, struct, text, time } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const stageProgress = struct(
  {
    name: described('The name of the stage.', text),
    phase: described(
      "How far it has got. An Empty stage has none of the workload's clusters.",
      oneOf('Pending', 'Current', 'Passed', 'Empty'),
    ),
  },
  {
    awaitsApproval: described('It does not begin until it is approved.', flag),
    approvedBy: described('Who approved it.', text),
  },
);

const clusterProgress = struct(
  {
    name: described('The name of the cluster.', text),
    stage: described('The stage that it is in.', text),
    revision: described('The revision that it is sent.', count),
  },
  {
    healthy: described('Whether it is healthy on the new revision. Absent until it has been sent that.', flag),
    since: described('When healthy last changed.', time),
    unhealthy: described(
      'Of a release: the first few objects that are not yet healthy there, as KIND/NAME.',
      list(text),
    ),
  },
);

const revision = struct(
  {
    revision: described('The number of the revision.', count),
    createdAt: described('When it was made.', time),
    cause: described('What changed.', text),
  },
  {
    completed: described('It reached every cluster.', flag),
    undone: described('It was undone.', flag),
    approvals: described(
      'The approvals that it was given.',
      list(
        struct({ stage: described('The stage that was approved.', text), by: described('Who approved it.', text) }, {}),
      ),
    ),
  },
);

export const rolloutStatusSchema = struct(
  {
    policy: described('The name of the rollout policy.', text),
    revision: described('The revision that is being rolled out.', count),
    phase: described(
      'What the rollout is doing, or waiting for.',
      oneOf('Progressing', 'Soaking', 'AwaitingApproval', 'AwaitingWindow', 'Paused', 'Halted', 'Undone', 'Complete'),
    ),
    message: described('The same in words, with details.', text),
    history: described('The revisions that are kept.', list(revision)),
  },
  {
    clusterWide: described('The policy is a ClusterRolloutPolicy.', flag),
    restricted: described('Approving takes the verb approve on the policy.', flag),
    together: described("It is a release's. The policy has the history, and is what people steer.", flag),
    gathering: described('The release has changes that are in no revision yet.', flag),
    templateGeneration: described('The generation of the template that this speaks of.', int64),
    overridesUndone: described('After an undo, earlier overrides stand in for the present ones.', flag),
    stages: described('The progress of each stage.', list(stageProgress)),
    clusters: described('The progress of each cluster.', list(clusterProgress)),
    haltedAt: described('When it halted, or when the revision that the objects are at was undone.', time),
    resumeSkips: described(
      'The stage that a resume skips, since the halt is for a workload that was moved off it.',
      text,
    ),
  },
);

export type RolloutStatus = Static<typeof rolloutStatusSchema>;
export type StageProgress = Static<typeof stageProgress>;
export type ClusterProgress = Static<typeof clusterProgress>;

/** Annotations of the binding, or of a release's policy. Each but `paused` names what it answers, so that a late one cannot apply to another. */
export const Steering = {
  /** `true`. */
  paused: 'flotilla.dev/rollout-paused',
  /** `REVISION/STAGE`, separated by commas. Unlike a RolloutApproval, it does not say who approved. */
  approved: 'flotilla.dev/rollout-approved',
  /** The `haltedAt` of the halt that is to be lifted. */
  resumed: 'flotilla.dev/rollout-resumed',
  /** `FROM/TO`, two revisions. On a binding it takes effect once the template is as it was in `TO`. */
  undo: 'flotilla.dev/rollout-undo',
} as const;

/** The policy that stages the binding of this name. */
export const stagedBy = ({ namespace }: ObjectName, { policy, clusterWide }: RolloutStatus): ObjectName => ({
  namespace: clusterWide ? undefined : namespace,
  name: policy,
});
