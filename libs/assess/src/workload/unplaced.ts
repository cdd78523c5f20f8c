// A binding for which the scheduler has found no place.
import { type Binding, QUOTA_EXCEEDED } from '@flotilla/kinds/binding';
import { conditionOf } from '@flotilla/kube';
import { unknownClustersIn } from '../spelling.ts';
import type { WorkloadInputs } from './inputs.ts';
import type { Misfit, Reason } from './reasons.ts';

function misfitsOf({ rejections, fleet }: WorkloadInputs): Misfit[] {
  if (!rejections) return [];
  // What else is wrong with a cluster that the placement leaves out is beside the point.
  const wanted = [...rejections].filter(([, codes]) => !codes.includes('AffinityMismatch'));
  if (wanted.length === 0) return ['AffinityMismatch'];
  const misfits = wanted.flatMap(([name, codes]) => {
    const isDown = fleet.clusters.get(name)?.state === 'NotReady';
    return codes.map((code): Misfit => (code === 'TaintUntolerated' && isDown ? 'ClusterNotReady' : code));
  });
  return [...new Set(misfits)];
}

export function unplacedReasons(binding: Binding, inputs: WorkloadInputs): Reason[] {
  const scheduled = conditionOf(binding, 'Scheduled');
  if (scheduled?.status !== 'False' || scheduled.reason === QUOTA_EXCEEDED) return [];
  const { message } = scheduled;
  const { spec, status } = binding;
  const { clusters } = inputs.fleet;
  if (clusters.size === 0) return [{ state: 'Blocked', code: 'NoClusters', message }];
  if (scheduled.reason === 'Unschedulable') {
    const { availableReplicas: available, provedRequirements: requirements = spec.replicaRequirements } = status ?? {};
    const shortfall =
      available === undefined
        ? undefined
        : { replicas: spec.replicas ?? 0, requirements, available, quotas: status?.limitingQuotas };
    return [{ state: 'Blocked', code: 'Unschedulable', message, shortfall }];
  }
  const { clusterAffinity, clusterAffinities = [] } = spec.placement ?? {};
  const unknown = unknownClustersIn([clusterAffinity, ...clusterAffinities], [...clusters.keys()]);
  return [{ state: 'Blocked', code: 'NoClusterFit', message, unknown, misfits: misfitsOf(inputs) }];
}
