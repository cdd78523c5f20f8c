// From the clusters' reports to the status of the template itself.
import { describeFields, FlotillaError } from '@flotilla/base';
import { type JsonObject, own } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import { isApplied, manifestsOf, Mark, reportIn, type Work } from '@flotilla/kinds/work';
import { generationOf, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { conform } from '@flotilla/kube/schema';
import type { Interpreter } from '@flotilla/rules';
import { compareReadiness, standardStatusOf, withCountsOf, withNothingReady } from '@flotilla/rules/status';

/** The last report of a cluster that is not Ready, less all that it said was serving. */
export const asUnreachable = ({ status, ...report }: ClusterReport): ClusterReport => ({
  ...report,
  health: 'Unknown',
  status: status && withNothingReady(status),
});

const hasSeen = (template: KubeObject) => (work: Work) =>
  isApplied(work) &&
  reportIn(work)?.standardFault !== 'NotObserved' &&
  Number(own(manifestsOf(work)[0]?.metadata.annotations, Mark.templateGeneration)) >= generationOf(template);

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

/** Nothing if it is to stay as it is. With `leastReady`, the counts are one cluster's and the rest is still of all. */
export async function templateStatusOf(
  interpreter: Interpreter,
  { kind, object }: { kind: Kind; object: KubeObject },
  reports: readonly ClusterReport[],
  leastReady: boolean,
  works: readonly Work[],
): Promise<JsonObject | undefined> {
  const [ofAll, ofOne] = await Promise.all([
    interpreter.AggregateStatus(object, reports),
    leastReady && reports.length > 1
      ? interpreter.AggregateStatus(object, reports.toSorted(compareReadiness).slice(0, 1))
      : undefined,
  ]);
  const aggregated = ofAll && ofOne ? withCountsOf(ofAll, ofOne) : ofAll;
  const status = aggregated ?? (await defaultStatusOf(interpreter, { kind, object }, reports, works));
  if (!status) return undefined;

  // A script or a member can make anything, and clients decode the status by the kind's schema.
  const { value, mistyped, unreadable } = conform({ status }, { ...kind.schema, required: [] });
  const faults = [...mistyped, ...unreadable];
  if (faults.length > 0) throw new FlotillaError('Invalid', `the aggregated ${describeFields(faults)}`);
  return value.status as JsonObject | undefined;
}
