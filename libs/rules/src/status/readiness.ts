// Which parts of a status say that a copy serves.
import {
  filterKeys,
  type JsonObject,
  listAt,
  mapValues,
  numberAt,
  own,
  stringAt,
  unlessEmpty,
} from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';

/** What Kubernetes and the popular operators call the replicas that serve. */
const READY_COUNTS = [
  'readyReplicas',
  'availableReplicas',
  'updatedReadyReplicas',
  'numberReady',
  'numberAvailable',
  'readyPods',
  'readyWorkerReplicas',
  'availableWorkerReplicas',
  'currentHealthy',
  'disruptionsAllowed',
];

/** The status, less all that it said was serving. */
export function withNothingReady(status: JsonObject): JsonObject {
  const conditions = listAt(status, 'conditions').filter((one) => stringAt(one, 'type') !== 'Available');
  const counts = mapValues(
    filterKeys(status, (field) => READY_COUNTS.includes(field)),
    () => 0,
  );
  return { ...status, ...counts, conditions: unlessEmpty(conditions) };
}

function readinessOf({ status, health }: ClusterReport): number[] {
  const counts = [...READY_COUNTS, 'updatedReplicas'].map((field) => numberAt(status, field) ?? 0);
  return [Number(health === 'Healthy'), ...counts, -(numberAt(status, 'replicas') ?? 0)];
}

/** Sorts the least ready first. */
export function compareReadiness(a: ClusterReport, b: ClusterReport): number {
  const other = readinessOf(b);
  return (
    readinessOf(a)
      .map((one, index) => one - (other[index] ?? 0))
      .find(Boolean) ?? 0
  );
}

/** The status with its counts taken from another. */
export const withCountsOf = (status: JsonObject, other: JsonObject): JsonObject =>
  mapValues(status, (value, field) =>
    typeof value === 'number' && field !== 'observedGeneration' ? (own(other, field) ?? 0) : value,
  );
