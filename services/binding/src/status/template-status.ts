// From the clusters' reports to the status of the template itself.
import { describeFields, FlotillaError } from '@flotilla/base';
import { type JsonObject, numberAt, objectAt, own } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import { clusterOf, isApplied, manifestsOf, Mark, reportIn, type Work } from '@flotilla/kinds/work';
import { generationOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { conform } from '@flotilla/kube/schema';
import type { Interpreter } from '@flotilla/rules';
import {
  compareReadiness,
  countsOf,
  standardStatusOf,
  withCountsOf,
  withNothingReady,
  withProportionalCounts,
} from '@flotilla/rules/status';
import { withServiceConditions } from './service-conditions.ts';

/** The last report of a cluster that is not Ready, less all that it said was serving. */
export const asUnreachable = ({ status, ...report }: ClusterReport): ClusterReport => ({
  ...report,
  health: 'Unknown',
  status: status && withNothingReady(status),
});

/** On no cluster, a template counts as observed. That says nothing of its first copies, which may overwrite older ones. */
export function asUnobserved(template: KubeObject): KubeObject {
  const generation = generationOf(template);
  if (numberAt(template, 'status', 'observedGeneration') !== generation) return template;
  return { ...template, status: { ...objectAt(template, 'status'), observedGeneration: generation - 1 } };
}

const carries = (template: KubeObject) => (work: Work) =>
  Number(own(manifestsOf(work)[0]?.metadata.annotations, Mark.templateGeneration)) >= generationOf(template);

const hasSeen = (template: KubeObject) => (work: Work) =>
  isApplied(work) && reportIn(work)?.standardFault !== 'NotObserved' && carries(template)(work);

/**
 * Only for a custom kind with a status subresource. Without one, a new status would be an edit of the template, and the
 * status of a built-in kind such as a CRD is the control plane's own.
 */
async function defaultStatusOf(
  interpreter: Interpreter,
  { kind, object }: { kind: Kind; object: KubeObject },
  reports: readonly ClusterReport[],
  works: readonly Work[],
): Promise<JsonObject | undefined> {
  if (!kind.hasStatus || kind.builtInSchemaName) return undefined;
  const status = standardStatusOf(object, reports, works.every(hasSeen(object)));
  return status && !(await interpreter.definedOperations(object)).includes('AggregateStatus') ? status : undefined;
}

/** How many replicas a cluster should run. An autoscaler there may have the last word. */
function wantedBy(work: Work | undefined): number | undefined {
  const { desired, current } = countsOf(work);
  return reportIn(work)?.scaledByMember ? current : desired;
}

export interface Delivered {
  readonly reports: readonly ClusterReport[];
  readonly works: readonly Work[];
  /** How the clusters' counts become the template's. The rest of the status is always of them all. */
  readonly counts: 'Sum' | 'LeastReady' | 'Proportional';
  readonly now: number;
}

async function aggregatedStatusOf(interpreter: Interpreter, object: KubeObject, { reports, works, counts }: Delivered) {
  const [ofAll, ofOne] = await Promise.all([
    interpreter.AggregateStatus(object, reports),
    counts === 'LeastReady' && reports.length > 1
      ? interpreter.AggregateStatus(object, reports.toSorted(compareReadiness).slice(0, 1))
      : undefined,
  ]);
  const replicas = numberAt(object, 'spec', 'replicas');
  if (!ofAll || counts !== 'Proportional' || replicas === undefined) {
    return ofAll && ofOne ? withCountsOf(ofAll, ofOne) : ofAll;
  }
  const byCluster = new Map(works.map((work) => [clusterOf(work), work]));
  return withProportionalCounts(
    ofAll,
    replicas,
    reports.map((report) => ({ report, wanted: wantedBy(byCluster.get(report.clusterName)) })),
  );
}

/** Nothing if it is to stay as it is. */
export async function templateStatusOf(
  interpreter: Interpreter,
  { kind, object }: { kind: Kind; object: KubeObject },
  delivered: Delivered,
): Promise<JsonObject | undefined> {
  const { reports, works, now } = delivered;
  const aggregated = await aggregatedStatusOf(interpreter, object, delivered);
  const status =
    kind === builtIn.Service
      ? withServiceConditions(aggregated, object, reports, works.filter(carries(object)), now)
      : (aggregated ?? (await defaultStatusOf(interpreter, { kind, object }, reports, works)));
  if (!status) return undefined;

  // A script or a member can make anything, and clients decode the status by the kind's schema.
  const { value, mistyped, unreadable } = conform({ status }, { ...kind.schema, required: [] });
  const faults = [...mistyped, ...unreadable];
  if (faults.length > 0) throw new FlotillaError('Invalid', `the aggregated ${describeFields(faults)}`);
  return value.status as JsonObject | undefined;
}
