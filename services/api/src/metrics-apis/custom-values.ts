// The members' custom metrics as one list.
import { compareText, objectAt } from '@flotilla/base/json';
import { addQuantities } from '@flotilla/kube/resources';
import type { CustomValue } from '@flotilla/members';
import type { Answer } from '../members/fan-out.ts';
import { CLUSTER_LABEL } from '../members/names.ts';

const keyOf = ({ describedObject: { namespace = '', name = '' } }: CustomValue) => `${namespace} ${name}`;
const sorted = (values: CustomValue[]) => values.sort((a, b) => compareText(keyOf(a), keyOf(b)));

/** A value has no metadata, so the selector of its series says where it is from. */
function fromCluster(cluster: string, value: CustomValue): CustomValue {
  const { selector } = value.metric;
  const matchLabels = { ...objectAt(selector, 'matchLabels'), [CLUSTER_LABEL]: cluster };
  return { ...value, metric: { ...value.metric, selector: { ...selector, matchLabels } } };
}

/** Pods of one name in two clusters are two pods. */
export const valuesOfPods = (answers: readonly Answer<CustomValue>[]): CustomValue[] =>
  sorted(answers.flatMap(({ cluster, items }) => items.map((value) => fromCluster(cluster, value))));

/** A sum is as old as its oldest part. */
const sum = (a: CustomValue, b: CustomValue): CustomValue => ({
  ...(Date.parse(b.timestamp ?? '') < Date.parse(a.timestamp ?? '') ? b : a),
  value: addQuantities(a.value, b.value),
});

/** Other objects of one name are copies of one object, and their values add up. */
export function valuesOfObjects(answers: readonly Answer<CustomValue>[]): CustomValue[] {
  const byObject = new Map<string, CustomValue>();
  for (const value of answers.flatMap(({ items }) => items)) {
    const earlier = byObject.get(keyOf(value));
    byObject.set(keyOf(value), earlier ? sum(earlier, value) : value);
  }
  return sorted([...byObject.values()]);
}

export const inV1beta1 = ({ metric, windowSeconds, ...rest }: CustomValue) => ({
  ...rest,
  metricName: metric.name,
  selector: metric.selector,
  window: windowSeconds,
});
