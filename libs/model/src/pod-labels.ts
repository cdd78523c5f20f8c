import { objectAt, unlessEmpty } from './json.ts';
import { matchesLabels } from './label-selector.ts';
import { groupKindOf, type KubeObject, type StringMap } from './object.ts';

/** Labels that all of a workload's pods have. A kind with no pod template in the usual place has none that we know. */
export function podLabelsOf(workload: KubeObject): StringMap | undefined {
  if (groupKindOf(workload) === 'Job.batch') return { 'job-name': workload.metadata.name };
  const labelsAt = (...path: string[]) => unlessEmpty(objectAt(workload, 'spec', ...path)) as StringMap | undefined;
  const ofTemplate = labelsAt('template', 'metadata', 'labels');
  return ofTemplate && (labelsAt('selector', 'matchLabels') ?? ofTemplate);
}

export function ownsPodWith(workload: KubeObject, labels: StringMap | undefined): boolean {
  const matchLabels = podLabelsOf(workload);
  return matchLabels !== undefined && matchesLabels({ matchLabels }, labels);
}
