// From the clusters' reports to the status of the template itself.
import { describeFields, FlotillaError } from '@flotilla/base';
import type { JsonObject } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { conform } from '@flotilla/kube/schema';
import type { Interpreter } from '@flotilla/rules';
import { compareReadiness, withCountsOf, withNothingReady } from '@flotilla/rules/status';

/** The last report of a cluster that is not Ready, less all that it said was serving. */
export const asUnreachable = ({ status, ...report }: ClusterReport): ClusterReport => ({
  ...report,
  health: 'Unknown',
  status: status && withNothingReady(status),
});

/** Nothing if the kind has no rule for it. With `leastReady`, the counts are one cluster's and the rest is still of all. */
export async function templateStatusOf(
  interpreter: Interpreter,
  { kind, object }: { kind: Kind; object: KubeObject },
  reports: readonly ClusterReport[],
  leastReady: boolean,
): Promise<JsonObject | undefined> {
  const [ofAll, ofOne] = await Promise.all([
    interpreter.AggregateStatus(object, reports),
    leastReady && reports.length > 1
      ? interpreter.AggregateStatus(object, reports.toSorted(compareReadiness).slice(0, 1))
      : undefined,
  ]);
  if (!ofAll) return undefined;
  const status = ofOne ? withCountsOf(ofAll, ofOne) : ofAll;

  // A script can make anything, and clients decode the status by the kind's schema.
  const { value, mistyped } = conform({ status }, { ...kind.schema, required: [] });
  if (mistyped.length > 0) throw new FlotillaError('Invalid', `the aggregated ${describeFields(mistyped)}`);
  return value.status as JsonObject | undefined;
}
