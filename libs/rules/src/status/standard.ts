// A status by Kubernetes' conventions, for a kind that has no rule of its own.
import { type JsonObject, numberAt, unlessEmpty } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { ManifestStatus } from '@flotilla/kinds/work';
import { generationOf, isTerminating, type KubeObject } from '@flotilla/kube';
import { conditionIn, conditionsIn, holds } from '../shared/conditions.ts';
import { countAt, textAt } from '../shared/paths.ts';

export type StandardFault = NonNullable<ManifestStatus['standardFault']>;

/** Nothing for an object that kstatus calls Current, which includes one that says nothing of itself. */
export function standardFaultOf(copy: KubeObject): StandardFault | undefined {
  const { metadata, status } = copy;
  const observed = numberAt(status, 'observedGeneration');
  if (isTerminating(copy)) return 'Terminating';
  if (observed !== undefined && observed !== (metadata.generation ?? observed)) return 'NotObserved';
  if (holds(status, 'Stalled')) return 'Stalled';
  if (holds(status, 'Reconciling')) return 'Reconciling';
  return conditionIn(status, 'Ready') && !holds(status, 'Ready') ? 'NotReady' : undefined;
}

const GRAVEST_FIRST = ['Unhealthy', 'Unknown', 'Healthy'];
const rankOf = ({ health = 'Unknown' }: ClusterReport) => GRAVEST_FIRST.indexOf(health);

/**
 * The status of the least healthy cluster, since nothing says how fields add up. Nothing if no cluster has one.
 * `isCurrent` is whether every copy is of the template as it now is, and has been seen by its controller.
 */
export function standardStatusOf(
  template: KubeObject,
  reports: readonly ClusterReport[],
  isCurrent: boolean,
): JsonObject | undefined {
  const sorted = reports.toSorted((a, b) => rankOf(a) - rankOf(b));
  const shown = sorted.find(({ status }) => unlessEmpty(status));
  if (!shown) return undefined;
  const silent = sorted.filter(({ status, health }) => !unlessEmpty(status) || health === 'Unknown');

  // A copy counts its own generations, which mean nothing on the template.
  const seenBefore = Math.max(
    ...[template.status, ...conditionsIn(template.status)].map((one) => countAt(one, 'observedGeneration')),
  );
  const observedGeneration = isCurrent && silent.length === 0 ? generationOf(template) : seenBefore;
  const translated = (part: JsonObject) =>
    numberAt(part, 'observedGeneration') === undefined ? part : { ...part, observedGeneration };

  const conditions = conditionsIn(shown.status).map((condition) => {
    if (condition.type === 'Ready' && condition.status === 'True' && silent.length > 0) {
      const message = `Nothing is known of it on ${silent.map(({ clusterName }) => clusterName).join(', ')}`;
      return { ...condition, status: 'Unknown', reason: 'StatusUnknown', message };
    }
    const message = textAt(condition, 'message');
    return message && reports.length > 1 ? { ...condition, message: `${shown.clusterName}: ${message}` } : condition;
  });
  return translated({ ...shown.status, ...(conditions.length > 0 && { conditions: conditions.map(translated) }) });
}
