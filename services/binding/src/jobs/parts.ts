// How a Job is cut into parts: shares of its completions, or else one whole run for each cluster.
import { type Shares, tiesDescendFor, webster } from '@flotilla/base';
import { numberAt } from '@flotilla/base/json';
import { type Binding, destinationsOf, type JobPart } from '@flotilla/kinds/binding';
import { strategyOf } from '@flotilla/kinds/placement';
import type { KubeObject } from '@flotilla/kube';
import { isIndexedJob } from '@flotilla/rules/status';

export const completionsOf = (job: KubeObject): number | undefined => numberAt(job, 'spec', 'completions');

export const asksToDivide = ({ spec }: Binding): boolean => strategyOf(spec.placement ?? {}) !== 'Duplicated';

/** Completions are shared out as the replicas were. */
export function shareOut(completions: number, { spec }: Binding): Shares {
  const parties = spec.clusters?.map(({ name, replicas = 0 }) => ({ name, weight: spec.replicas ? replicas : 1 }));
  return webster(completions, parties ?? [], tiesDescendFor(spec.resource.uid));
}

/** How many completions the parts must add up to. A Job that began divided stays so, since its parts cannot grow. */
export function sharedCompletions(binding: Binding, job: KubeObject, parts: readonly JobPart[]): number | undefined {
  const beganDivided = parts.some(({ completions }) => completions !== undefined);
  return beganDivided || (asksToDivide(binding) && !isIndexedJob(job)) ? completionsOf(job) || undefined : undefined;
}

/** How many completions, or else whole runs, are in no part. A run that has finished counts wherever it was. */
export function unassignedOf(binding: Binding, job: KubeObject, parts: readonly JobPart[]): number {
  const total = sharedCompletions(binding, job, parts);
  if (total !== undefined) {
    return Math.max(total - parts.reduce((sum, { completions = total }) => sum + completions, 0), 0);
  }
  const runs = isIndexedJob(job) && asksToDivide(binding) ? 1 : Math.max(destinationsOf(binding).length, 1);
  return Math.max(runs - parts.length, 0);
}

/** The parts to add, so that all of the Job is in one. */
export function newParts(binding: Binding, job: KubeObject, parts: readonly JobPart[]): JobPart[] {
  const unassigned = unassignedOf(binding, job, parts);
  if (sharedCompletions(binding, job, parts) !== undefined) {
    return [...shareOut(unassigned, binding)].map(([cluster, completions]) => ({ cluster, completions }));
  }
  const replicasOn = (cluster: string) => binding.spec.clusters?.find(({ name }) => name === cluster)?.replicas ?? 0;
  return destinationsOf(binding)
    .filter((cluster) => !parts.some((part) => part.cluster === cluster))
    .sort((a, b) => replicasOn(b) - replicasOn(a))
    .slice(0, unassigned)
    .map((cluster) => ({ cluster }));
}
