import { own } from '@flotilla/model';
import { ingressDependencies, podDependenciesAt, podTemplateDependencies } from './dependencies.ts';
import { parallelPods, replicatedPods } from './replicas.ts';
import { keep, keepAdded, keepClaimBinding, keepIf, keepPodBinding } from './retain.ts';
import type { RuleSet } from './rule-set.ts';
import { countedStatus, healthyWhenReached, healthyWhenRolledOut } from './status.ts';

const RETAIN_REPLICAS = 'resourcetemplate.karmada.io/retain-replicas';
export const REPLICA_COUNTS = ['replicas', 'readyReplicas', 'availableReplicas'];

export const KUBERNETES_RULES: RuleSet = {
  'apps/v1/Deployment': {
    ...replicatedPods,
    ...podTemplateDependencies,
    ...countedStatus({ sum: [...REPLICA_COUNTS, 'updatedReplicas', 'unavailableReplicas'] }),
    ...healthyWhenRolledOut,
    Retain: keepIf(({ metadata }) => own(metadata.labels, RETAIN_REPLICAS) === 'true', 'spec.replicas'),
  },
  'apps/v1/StatefulSet': {
    ...replicatedPods,
    ...podTemplateDependencies,
    ...countedStatus({ sum: [...REPLICA_COUNTS, 'updatedReplicas', 'currentReplicas'] }),
    ...healthyWhenRolledOut,
  },
  'apps/v1/ReplicaSet': {
    ...replicatedPods,
    ...podTemplateDependencies,
    ...countedStatus({ sum: REPLICA_COUNTS }),
    ...healthyWhenReached('spec.replicas', 'status.availableReplicas'),
  },
  'apps/v1/DaemonSet': podTemplateDependencies,
  'batch/v1/CronJob': podDependenciesAt('spec', 'jobTemplate', 'spec', 'template', 'spec'),
  'batch/v1/Job': {
    ...parallelPods,
    ...podTemplateDependencies,
    Retain: keep('spec.selector.matchLabels', 'spec.template.metadata.labels'),
  },
  'v1/Pod': { ...podDependenciesAt('spec'), Retain: keepPodBinding },
  'networking.k8s.io/v1/Ingress': ingressDependencies,
  'v1/Service': { Retain: keep('spec.clusterIP', 'spec.healthCheckNodePort') },
  'v1/ServiceAccount': { Retain: keepAdded('secrets', 'imagePullSecrets') },
  'v1/Secret': { Retain: keepIf(({ type }) => type === 'kubernetes.io/service-account-token', 'data') },
  'v1/PersistentVolumeClaim': { Retain: keepClaimBinding },
  'v1/PersistentVolume': { Retain: keep('spec.claimRef') },
};
