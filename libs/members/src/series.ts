import { compareText } from '@flotilla/base/json';
import { addQuantities, parseQuantity } from '@flotilla/kube/resources';
import type { ExternalValue } from './metrics.ts';

const seriesOf = ({ metricName, metricLabels = {} }: ExternalValue) =>
  JSON.stringify([metricName, Object.entries(metricLabels).sort(([a], [b]) => compareText(a, b))]);

function merged(values: readonly ExternalValue[], merge: (a: ExternalValue, b: ExternalValue) => ExternalValue) {
  const bySeries = new Map<string, ExternalValue>();
  for (const value of values) {
    const earlier = bySeries.get(seriesOf(value));
    bySeries.set(seriesOf(value), earlier ? merge(earlier, value) : value);
  }
  return [...bySeries.values()];
}

const sum = (a: ExternalValue, b: ExternalValue) => ({ ...a, value: addQuantities(a.value, b.value) });
const greater = (a: ExternalValue, b: ExternalValue) => (parseQuantity(b.value) > parseQuantity(a.value) ? b : a);

/**
 * One value for each series, from what each member has reported. Members often watch one shared source, such as a queue,
 * which a sum would count once for each. Within one member's answer, values with equal labels add up, as in Kubernetes.
 */
export const combineSeries = (byMember: readonly (readonly ExternalValue[])[], across: 'Max' | 'Sum') =>
  merged(
    byMember.flatMap((values) => merged(values, sum)),
    across === 'Sum' ? sum : greater,
  );
