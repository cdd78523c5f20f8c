// A divided workload whose replicas follow what its copies are scaled to.
import type { WorkloadInputs } from './inputs.ts';
import type { Reason } from './reasons.ts';

export function memberReplicasReasons({ memberReplicas }: WorkloadInputs): Reason[] {
  if (!memberReplicas) return [];
  return memberReplicas.obstacle
    ? [{ state: 'Healthy', code: 'ReplicasNotSynced', obstacle: memberReplicas.obstacle }]
    : [{ state: 'Healthy', code: 'ReplicasSynced', copies: memberReplicas.copies }];
}
