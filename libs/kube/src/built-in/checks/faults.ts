// What every Kubernetes refuses in the common kinds. What depends on a member's version or settings is left to it.
import { own } from '@flotilla/base/json';
import { groupKindOf, type KubeObject } from '../../object.ts';
import { type Check, type Fault, Field } from './field.ts';
import { checkIngress } from './ingress.ts';
import { checkNetworkPolicy, checkService, checkServiceName } from './network.ts';
import { checkPodSpec } from './pod.ts';
import { checkClaim, checkSecret } from './storage.ts';
import {
  checkAutoscaler,
  checkCronJob,
  checkDeployment,
  checkDisruptionBudget,
  checkJob,
  checkReplicated,
  checkStatefulSet,
} from './workloads.ts';

const CHECKS: Readonly<Record<string, Check>> = {
  'Pod.': (pod) => checkPodSpec(pod.at('spec')),
  'Deployment.apps': checkDeployment,
  'StatefulSet.apps': checkStatefulSet,
  'DaemonSet.apps': checkReplicated,
  'ReplicaSet.apps': checkReplicated,
  'Job.batch': checkJob,
  'CronJob.batch': checkCronJob,
  'HorizontalPodAutoscaler.autoscaling': checkAutoscaler,
  'PodDisruptionBudget.policy': checkDisruptionBudget,
  'Service.': checkService,
  'Ingress.networking.k8s.io': checkIngress,
  'NetworkPolicy.networking.k8s.io': checkNetworkPolicy,
  'PersistentVolumeClaim.': checkClaim,
  'Secret.': checkSecret,
};

/** The rules that later versions of Kubernetes drop. */
const RELAXED_LATER: Readonly<Record<string, Check>> = { 'Service.': checkServiceName };

export const faultsOnMembers = (object: KubeObject, { hasNewerMember = false } = {}): Fault[] =>
  (hasNewerMember ? [CHECKS] : [CHECKS, RELAXED_LATER]).flatMap((checks) => [
    ...(own(checks, groupKindOf(object))?.(new Field(object)) ?? []),
  ]);
