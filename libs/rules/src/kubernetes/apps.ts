import { retainsReplicas } from '@flotilla/kinds/template';
import type { Rules, RuleSet } from '../rule-set.ts';
import { templateDependencies } from '../shared/dependencies.ts';
import { atLeast } from '../shared/generations.ts';
import { healthyOnEveryNode, healthyWhenReached, healthyWhenRolledOut } from '../shared/health.ts';
import { itemsAt, textAt } from '../shared/paths.ts';
import { replicated } from '../shared/replicas.ts';
import { keepIf } from '../shared/retain.ts';
import {
  builtInStatusOf,
  DAEMON_COUNTS,
  DEPLOYMENT_COUNTS,
  REPLICA_COUNTS,
  STATEFUL_COUNTS,
  sums,
  zeros,
} from '../shared/status.ts';
import { deploymentConditions } from './deployment-conditions.ts';

const replicatedPods = { ...replicated({ path: 'spec.replicas' }), ...templateDependencies };
const counted = (counts: readonly string[], ...required: string[]) =>
  builtInStatusOf({ fields: sums(...counts), defaults: zeros(...required), tracksGeneration: atLeast });

/** A claim that is named like one of its claim templates is made by the member. */
export const statefulDependencies: Rules = {
  InterpretDependency(set) {
    const provided = itemsAt(set, 'spec.volumeClaimTemplates').map((claim) => textAt(claim, 'metadata.name'));
    return templateDependencies
      .InterpretDependency(set)
      .filter(({ kind, name = '' }) => kind !== 'PersistentVolumeClaim' || !provided.includes(name));
  },
};

export const APPS_RULES: RuleSet = {
  'apps/v1/Deployment': {
    ...replicatedPods,
    ...builtInStatusOf({
      fields: { ...sums(...DEPLOYMENT_COUNTS), conditions: deploymentConditions },
      tracksGeneration: atLeast,
    }),
    ...healthyWhenRolledOut,
    Retain: keepIf(retainsReplicas, 'spec.replicas'),
  },
  'apps/v1/StatefulSet': {
    ...replicatedPods,
    ...statefulDependencies,
    ...counted(STATEFUL_COUNTS, 'replicas', 'availableReplicas'),
    ...healthyWhenRolledOut,
  },
  'apps/v1/ReplicaSet': {
    ...replicatedPods,
    ...counted([...REPLICA_COUNTS, 'fullyLabeledReplicas'], 'replicas'),
    ...healthyWhenReached('spec.replicas', 'status.availableReplicas'),
  },
  'apps/v1/DaemonSet': {
    ...templateDependencies,
    ...counted(DAEMON_COUNTS, 'currentNumberScheduled', 'desiredNumberScheduled', 'numberReady', 'numberMisscheduled'),
    ...healthyOnEveryNode,
  },
};
