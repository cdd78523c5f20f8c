// How a template comes to count as observed. Each copy carries the template's generation, and reports it back.
import { type JsonObject, numberAt, own } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import { Mark } from '@flotilla/kinds/work';
import { generationOf, type KubeObject } from '@flotilla/kube';
import type { Tally } from './folds.ts';
import { at, countAt } from './paths.ts';

export function generationsOf(copy: KubeObject): JsonObject {
  const ofTemplate = Number(own(copy.metadata.annotations, Mark.templateGeneration) ?? NaN);
  return {
    observedGeneration: at(copy, 'status.observedGeneration'),
    generation: copy.metadata.generation,
    resourceTemplateGeneration: Number.isInteger(ofTemplate) ? ofTemplate : undefined,
  };
}

/** Whether a generation that was seen counts for the one that is wanted. */
export type Reach = (seen: number, wanted: number) => boolean;

export const atLeast: Reach = (seen, wanted) => seen >= wanted;
export const exactly: Reach = (seen, wanted) => seen === wanted;

/** Whether a cluster's controller has seen its copy, and that copy is of the template as it now is. */
export const isCaughtUp = ({ status }: ClusterReport, template: KubeObject, reaches = atLeast): boolean =>
  status !== undefined &&
  reaches(countAt(status, 'observedGeneration'), countAt(status, 'generation')) &&
  reaches(countAt(status, 'resourceTemplateGeneration'), generationOf(template));

export function observedGenerationOf({ template, reports }: Tally, reaches: Reach): number {
  if (reports.every((report) => isCaughtUp(report, template, reaches))) return generationOf(template);
  // A template that was on no cluster counted as observed, and its first copies can be of an earlier generation.
  const running = reports.flatMap(({ status }) => numberAt(status, 'resourceTemplateGeneration') ?? []);
  return Math.min(countAt(template, 'status.observedGeneration'), ...running);
}

export const isObserved = (copy: KubeObject): boolean =>
  countAt(copy, 'status.observedGeneration') === generationOf(copy);
