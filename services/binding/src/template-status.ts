// From the clusters' reports to the status of the template itself.
import {
  type ClusterReport,
  conform,
  describeFields,
  filterKeys,
  FlotillaError,
  type Interpreter,
  type JsonObject,
  type Kind,
  type KubeObject,
  listAt,
  mapValues,
  numberAt,
  own,
  stringAt,
  unlessEmpty,
} from '@flotilla/model';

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

/** The last report of a cluster that is not Ready, less all that it said was serving. */
export function asOutOfTouch(report: ClusterReport): ClusterReport {
  const { status } = report;
  if (!status) return { ...report, health: 'Unknown' };
  const conditions = listAt(status, 'conditions').filter((one) => stringAt(one, 'type') !== 'Available');
  const counts = mapValues(
    filterKeys(status, (field) => READY_COUNTS.includes(field)),
    () => 0,
  );
  return { ...report, health: 'Unknown', status: { ...status, ...counts, conditions: unlessEmpty(conditions) } };
}

function leastReadyOf(reports: readonly ClusterReport[]): ClusterReport[] {
  const readinessOf = ({ status, health }: ClusterReport) => [
    Number(health === 'Healthy'),
    ...[...READY_COUNTS, 'updatedReplicas'].map((field) => numberAt(status, field) ?? 0),
    -(numberAt(status, 'replicas') ?? 0),
  ];
  const compare = (a: number[], b: number[]) => a.map((one, index) => one - (b[index] ?? 0)).find(Boolean) ?? 0;
  return reports.toSorted((a, b) => compare(readinessOf(a), readinessOf(b))).slice(0, 1);
}

/** Nothing if the kind has no rule for it. With `leastReady`, the counts are one cluster's and the rest is still of all. */
export async function templateStatusOf(
  interpreter: Interpreter,
  { kind, object }: { kind: Kind; object: KubeObject },
  reports: readonly ClusterReport[],
  leastReady: boolean,
): Promise<JsonObject | undefined> {
  const [ofAll, ofOne] = await Promise.all([
    interpreter.AggregateStatus(object, reports),
    leastReady && reports.length > 1 ? interpreter.AggregateStatus(object, leastReadyOf(reports)) : undefined,
  ]);
  if (!ofAll) return undefined;
  const isCount = (value: unknown, field: string) => typeof value === 'number' && field !== 'observedGeneration';
  const status = ofOne
    ? mapValues(ofAll, (value, field) => (isCount(value, field) ? (own(ofOne, field) ?? 0) : value))
    : ofAll;

  // A script can make anything, and clients decode the status by the kind's schema.
  const { value, mistyped } = conform({ status }, { ...kind.schema, required: [] });
  if (mistyped.length > 0) throw new FlotillaError('Invalid', `the aggregated ${describeFields(mistyped)}`);
  return value.status as JsonObject | undefined;
}
