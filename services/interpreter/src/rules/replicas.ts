import {
  formatAmounts,
  listAt,
  numberAt,
  objectAt,
  podRequests,
  type ReplicaRequirements,
  unlessEmpty,
  valueAt,
  withValueAt,
} from '@flotilla/model';
import type { Rules } from './rule-set.ts';

const unlessBlank = <T extends object>(fields: T) =>
  Object.values(fields).some((one) => one !== undefined) ? fields : undefined;

function requirementsOf(podSpec: unknown): ReplicaRequirements | undefined {
  const nodeClaim = unlessBlank({
    nodeSelector: unlessEmpty(objectAt(podSpec, 'nodeSelector')),
    tolerations: unlessEmpty(listAt(podSpec, 'tolerations')),
    hardNodeAffinity: objectAt(podSpec, 'affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'),
  });
  const resourceRequest = unlessEmpty(formatAmounts(podRequests(podSpec)));
  return unlessBlank({ nodeClaim, resourceRequest }) as ReplicaRequirements | undefined;
}

/** For a kind that runs `spec.replicas` pods made from `spec.template`. */
export const replicatedPods: Rules = {
  InterpretReplica(object) {
    const replicas = valueAt(object, 'spec', 'replicas') ?? 0;
    if (typeof replicas !== 'number' || !Number.isInteger(replicas) || replicas < 0 || replicas >= 2 ** 31) {
      throw new Error('spec.replicas must be a whole number from 0 to 2147483647');
    }
    return { replicas, requirements: requirementsOf(valueAt(object, 'spec', 'template', 'spec')) };
  },
  ReviseReplica: (object, replicas) =>
    numberAt(object, 'spec', 'replicas') === undefined ? object : withValueAt(object, ['spec', 'replicas'], replicas),
};
