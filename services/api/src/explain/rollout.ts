// A rollout's progress, stage by stage, whether it is a release's or one workload's.
import { type Action, actionOn } from '@flotilla/auth';
import { type Binding, type RolloutStatus, stagedBy } from '@flotilla/kinds/binding';
import { rolloutKindOf, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { keyOf } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';

const stage = Type.Object({
  name: Type.String(),
  phase: Type.String(),
  awaitsApproval: Type.Optional(Type.Boolean()),
  approvedBy: Type.Optional(Type.String()),
  clusters: Type.Array(
    Type.Object({
      name: Type.String(),
      revision: Type.Integer(),
      healthy: Type.Optional(Type.Boolean()),
      since: Type.Optional(Type.String({ description: 'When `healthy` last changed' })),
      unhealthy: Type.Optional(Type.Array(Type.String(), { description: 'Objects of the release' })),
    }),
  ),
});

const gates = Type.Object({
  stage: Type.String(),
  requiresApproval: Type.Optional(Type.Boolean()),
  hasWindows: Type.Boolean(),
  maxConcurrent: Type.Optional(Type.Integer()),
  hasJob: Type.Boolean(),
  soak: Type.Optional(Type.String()),
});

const revision = Type.Object({
  revision: Type.Integer(),
  createdAt: Type.String(),
  cause: Type.String(),
  completed: Type.Optional(Type.Boolean()),
  undone: Type.Optional(Type.Boolean()),
  approvals: Type.Array(Type.Object({ stage: Type.String(), by: Type.String() })),
});

export const rolloutSchema = Type.Object({
  policy: Type.String(),
  clusterWide: Type.Optional(Type.Boolean({ description: 'The policy is a ClusterRolloutPolicy' })),
  together: Type.Optional(Type.Boolean({ description: 'The workload is part of a release' })),
  revision: Type.Integer(),
  phase: Type.String(),
  message: Type.String(),
  stages: Type.Array(stage, { description: 'Empty once the revision has been through them all' }),
  gates: Type.Array(gates, { description: 'What the policy asks of each stage. Empty if the caller may not read it.' }),
  history: Type.Array(revision, { description: 'The oldest first' }),
});

export type Rollout = Static<typeof rolloutSchema>;

export function describeRollout(rollout: RolloutStatus, policy: RolloutPolicy | undefined): Rollout {
  const { stages = [], clusters = [], history } = rollout;
  return {
    ...rollout,
    stages: stages.map((one) => ({
      ...one,
      clusters: clusters
        .filter((cluster) => cluster.stage === one.name)
        .map((cluster) => ({ ...cluster, unhealthy: cluster.unhealthy?.slice() })),
    })),
    gates: (policy?.spec.stages ?? []).map(({ name, requiresApproval, windows, maxConcurrent, job, soak }) => ({
      stage: name,
      requiresApproval,
      hasWindows: Boolean(windows?.length),
      maxConcurrent,
      hasJob: job !== undefined,
      soak,
    })),
    history: history.map(({ approvals = [], ...one }) => ({ ...one, approvals: [...approvals] })),
  };
}

interface Reader {
  readonly rolloutPolicies: { get(key: string): RolloutPolicy | undefined };
  readonly allows: (action: Action) => boolean;
}

export function rolloutOf(binding: Binding, { rolloutPolicies, allows }: Reader): Rollout | undefined {
  const rollout = binding.status?.rollout;
  if (!rollout) return undefined;
  const name = stagedBy(binding.metadata, rollout);
  const mayRead = allows(actionOn('get', rolloutKindOf(name), name));
  return describeRollout(rollout, mayRead ? rolloutPolicies.get(keyOf(name)) : undefined);
}
