import { objectAt, unlessEmpty } from '@flotilla/base/json';
import type { KubeObject, StringMap } from '@flotilla/kube';
import { podSelectorOf } from '@flotilla/rules/pods';

/** A CronJob's pods can be told only by the labels that its template gives them. */
export const labelsOfPods = (workload: KubeObject): StringMap | undefined =>
  podSelectorOf(workload) ??
  (unlessEmpty(objectAt(workload, 'spec', 'jobTemplate', 'spec', 'template', 'metadata', 'labels')) as
    StringMap | undefined);

/** For the pods of all of a copy's manifests. There are several when a Job is sent in parts. */
export function selectorFor(manifests: readonly KubeObject[]): string {
  const all = manifests.map(labelsOfPods).filter((labels) => labels !== undefined);
  return Object.keys(all[0] ?? {})
    .map((key) => `${key} in (${[...new Set(all.map((labels) => labels[key]))].join()})`)
    .join();
}
