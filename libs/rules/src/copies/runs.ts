// The kinds that run to completion, and so would run again if they were created again.
import { own } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, type ObjectType } from '@flotilla/kube';
import { holds } from '../shared/conditions.ts';
import { textAt } from '../shared/paths.ts';

type HasEnded = (status: unknown) => boolean;

const byCondition =
  (...types: string[]): HasEnded =>
  (status) =>
    types.some((type) => holds(status, type));
const byField =
  (path: string, ...values: string[]): HasEnded =>
  (status) =>
    values.includes(textAt(status, path));

const ENDINGS: Readonly<Record<string, HasEnded>> = {
  'Job.batch': byCondition('Complete', 'Failed'),
  // A pod that was evicted has failed too, and is worth creating again.
  'Pod.': byField('phase', 'Succeeded'),
  'Workflow.argoproj.io': byField('phase', 'Succeeded', 'Failed', 'Error'),
  'BroadcastJob.apps.kruise.io': byField('phase', 'completed', 'failed'),
  'Job.batch.volcano.sh': byField('state.phase', 'Completed', 'Failed', 'Terminated'),
  'MPIJob.kubeflow.org': byCondition('Succeeded', 'Failed'),
  'PyTorchJob.kubeflow.org': byCondition('Succeeded', 'Failed'),
  'TFJob.kubeflow.org': byCondition('Succeeded', 'Failed'),
  'RayJob.ray.io': byField('jobDeploymentStatus', 'Complete', 'Failed'),
  'SparkApplication.sparkoperator.k8s.io': byField('applicationState.state', 'COMPLETED', 'FAILED'),
};

export const runsToCompletion = (type: ObjectType): boolean => Object.hasOwn(ENDINGS, groupKindOf(type));

export const hasFinished = (copy: KubeObject): boolean => own(ENDINGS, groupKindOf(copy))?.(copy.status) ?? false;
