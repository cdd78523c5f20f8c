import { podTemplateDependencies } from './dependencies.ts';
import { REPLICA_COUNTS } from './kubernetes.ts';
import { replicatedPods } from './replicas.ts';
import type { RuleSet } from './rule-set.ts';
import { countedStatus, healthyWhenRolledOut } from './status.ts';

export const KRUISE_RULES: RuleSet = {
  'apps.kruise.io/v1alpha1/CloneSet': {
    ...replicatedPods,
    ...podTemplateDependencies,
    ...countedStatus({
      sum: [...REPLICA_COUNTS, 'updatedReplicas', 'updatedReadyReplicas', 'expectedUpdatedReplicas'],
      // The scale subresource serves labelSelector, and autoscalers need it.
      last: ['updateRevision', 'currentRevision', 'labelSelector'],
    }),
    ...healthyWhenRolledOut,
  },
};
