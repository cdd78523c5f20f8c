import type { Resource } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { count, int64, list, struct, text, time, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const workload = struct({ apiVersion: text, kind: text, name: text }, { namespace: text });
const spec = struct({ workloads: list(workload) }, { ttlSecondsAfterFinished: count });
const status = struct(
  {},
  {
    observedWorkloads: list(struct({ workload }, { result: text, reason: text })),
    observedGeneration: int64,
    finishTime: time,
  },
);

/** Asks for workloads to be placed afresh. */
export type WorkloadRebalancer = Resource<Static<typeof spec>, Static<typeof status>>;

export const WorkloadRebalancer: Kind<WorkloadRebalancer> = {
  apiVersion: 'apps.karmada.io/v1alpha1',
  kind: 'WorkloadRebalancer',
  plural: 'workloadrebalancers',
  categories: ['karmada-io'],
  namespaced: false,
  schema: withObjectHeader(struct({ spec }, { status })),
  hasStatus: true,
  *validate({ spec: { workloads } }) {
    if (workloads.length === 0) yield { field: 'spec.workloads', message: 'needs at least one workload' };
  },
};
