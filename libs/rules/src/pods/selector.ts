import { objectAt, unlessEmpty } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, matchesLabels, type StringMap } from '@flotilla/kube';

/** The label that a member puts on a Job's pods. */
export const JOB_NAME = 'job-name';

/** Labels that all of a workload's pods have. A kind with no pod template in the usual place has none that we know. */
export function podSelectorOf(workload: KubeObject): StringMap | undefined {
  if (groupKindOf(workload) === 'Job.batch') return { [JOB_NAME]: workload.metadata.name };
  const labelsAt = (...path: string[]) => unlessEmpty(objectAt(workload, 'spec', ...path)) as StringMap | undefined;
  const ofTemplate = labelsAt('template', 'metadata', 'labels');
  return ofTemplate && (labelsAt('selector', 'matchLabels') ?? ofTemplate);
}

export function ownsPodWith(workload: KubeObject, labels: StringMap | undefined): boolean {
  const matchLabels = podSelectorOf(workload);
  return matchLabels !== undefined && matchesLabels({ matchLabels }, labels);
}
