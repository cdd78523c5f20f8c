import {
  formatAmounts,
  type KubeObject,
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

function countAt(object: KubeObject, field: string): number | undefined {
  const count = valueAt(object, 'spec', field);
  if (count === undefined || (Number.isInteger(count) && Number(count) >= 0 && Number(count) < 2 ** 31)) {
    return count as number | undefined;
  }
  throw new Error(`spec.${field} must be a whole number from 0 to 2147483647`);
}

const podTemplateRequirements = (object: KubeObject) => requirementsOf(valueAt(object, 'spec', 'template', 'spec'));

/** For a kind that runs `spec.replicas` pods made from `spec.template`. */
export const replicatedPods: Rules = {
  InterpretReplica: (object) => ({
    replicas: countAt(object, 'replicas') ?? 0,
    requirements: podTemplateRequirements(object),
  }),
  ReviseReplica: (object, replicas) =>
    numberAt(object, 'spec', 'replicas') === undefined ? object : withValueAt(object, ['spec', 'replicas'], replicas),
};

/** A Job runs one pod at a time unless it says otherwise, and never more than it needs to complete. */
export const parallelPods: Rules = {
  InterpretReplica: (job) => ({
    replicas: Math.min(countAt(job, 'parallelism') ?? 1, countAt(job, 'completions') ?? Infinity),
    requirements: podTemplateRequirements(job),
  }),
  ReviseReplica: (job, replicas) =>
    numberAt(job, 'spec', 'parallelism') === undefined ? job : withValueAt(job, ['spec', 'parallelism'], replicas),
};
