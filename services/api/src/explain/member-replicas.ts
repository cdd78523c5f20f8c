// Asks of a workload what the autoscaler's syncer does.
import type { WorkloadInputs } from '@flotilla/assess';
import { isUp } from '@flotilla/kinds/cluster';
import { identityOf } from '@flotilla/kube';
import { type MemberReplicas, memberReplicasOf } from '@flotilla/rules/status';
import type { QueryContext } from '../admin/context.ts';

/** `isRunning` is whether the autoscaler service has a replica. */
export function memberReplicasFor(
  { workload, kind, template, binding, works }: WorkloadInputs,
  { replicasSyncer, clusters, worksByHpaTarget, scalersOf }: QueryContext,
  isRunning: boolean,
): MemberReplicas | undefined {
  if (!replicasSyncer || !kind || !template || !binding) return undefined;
  const members = memberReplicasOf({
    kind,
    template,
    binding,
    works,
    hpaWorks: worksByHpaTarget.get(identityOf(workload)),
    hasFederatedHpa: scalersOf(identityOf(workload)).federated.length > 0,
    isUp: (name) => isUp(clusters.get(name)),
  });
  return members && !isRunning ? { obstacle: { cause: 'ServiceDown' } } : members;
}
