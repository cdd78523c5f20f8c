import {
  type ClusterReport,
  filterKeys,
  generationOf,
  type KubeObject,
  Mark,
  numberAt,
  objectAt,
  own,
  stringAt,
} from '@flotilla/model';
import type { Rules } from './rule-set.ts';

interface StatusFields {
  /** Added up over the clusters. */
  readonly sum: readonly string[];
  /** Taken from the last cluster that has a value. */
  readonly last?: readonly string[];
}

const countIn = (status: unknown, field: string) => numberAt(status, field) ?? 0;

/** Whether a cluster's controller has seen its copy, and that copy is of the template as it now is. */
const isCaughtUp = ({ status }: ClusterReport, template: KubeObject) =>
  status !== undefined &&
  countIn(status, 'observedGeneration') >= countIn(status, 'generation') &&
  countIn(status, 'resourceTemplateGeneration') >= generationOf(template);

/** For a kind whose status is counts. Its observedGeneration advances only once every cluster has caught up. */
export const countedStatus = ({ sum, last = [] }: StatusFields): Rules => ({
  InterpretStatus(copy) {
    const status = objectAt(copy, 'status');
    if (!status) return undefined;
    return {
      ...filterKeys(status, (field) => [...sum, ...last, 'observedGeneration'].includes(field)),
      generation: generationOf(copy),
      resourceTemplateGeneration: Number(own(copy.metadata.annotations, Mark.templateGeneration)) || 0,
    };
  },

  AggregateStatus(template, reports) {
    const total = (field: string) => reports.reduce((count, { status }) => count + countIn(status, field), 0);
    const latest = (field: string) => reports.map(({ status }) => stringAt(status, field)).findLast(Boolean) ?? '';
    const isObserved = reports.every((report) => isCaughtUp(report, template));
    return {
      ...objectAt(template, 'status'),
      ...Object.fromEntries(sum.map((field) => [field, total(field)])),
      ...Object.fromEntries(reports.length > 0 ? last.map((field) => [field, latest(field)]) : []),
      observedGeneration: isObserved ? generationOf(template) : countIn(template.status, 'observedGeneration'),
    };
  },
});

/** Healthy once the controller has seen the copy and each count, named by its path, has reached the one before it. */
export const healthyWhenReached = (...paths: string[]): Rules => ({
  InterpretHealth(copy) {
    const counts = paths.map((path) => numberAt(copy, ...path.split('.')) ?? 0);
    const isObserved = countIn(copy.status, 'observedGeneration') === generationOf(copy);
    return isObserved && counts.every((count, index) => count >= (counts[index - 1] ?? 0));
  },
});

export const healthyWhenRolledOut = healthyWhenReached(
  'spec.replicas',
  'status.updatedReplicas',
  'status.availableReplicas',
);
