// Reads a member's three metrics APIs, and checks what they answer.
import { describeFields, FlotillaError, hasCode } from '@flotilla/base';
import { isObject, type JsonObject, listAt, objectAt } from '@flotilla/base/json';
import { conform, freeForm, int64, list, mapOf, quantity, struct, text, time } from '@flotilla/kube/schema';
import type { KubeReader } from '@flotilla/kube-client';
import type { Static, TSchema } from '@sinclair/typebox';

export const RESOURCE_METRICS = 'metrics.k8s.io/v1beta1';
export const CUSTOM_METRICS = 'custom.metrics.k8s.io';
export const EXTERNAL_METRICS = 'external.metrics.k8s.io/v1beta1';

const podMetrics = struct(
  { metadata: struct({ name: text }, { namespace: text, labels: mapOf(text), creationTimestamp: time }) },
  { timestamp: time, window: text, containers: list(struct({ name: text }, { usage: mapOf(quantity) })) },
);
const customValue = struct(
  {
    describedObject: struct({}, { apiVersion: text, kind: text, namespace: text, name: text }),
    metric: struct({ name: text }, { selector: freeForm }),
    value: quantity,
  },
  { timestamp: time, windowSeconds: int64 },
);
const externalValue = struct(
  { metricName: text, value: quantity },
  { metricLabels: mapOf(text), timestamp: time, window: int64 },
);

export type PodMetrics = Static<typeof podMetrics>;
/** In the form of v1beta2. */
export type CustomValue = Static<typeof customValue>;
export type ExternalValue = Static<typeof externalValue>;

export interface MetricsQuery {
  /** The segments after the API's version, such as `namespaces`, `shop` and `pods`. */
  readonly path: readonly string[];
  readonly labelSelector?: string;
  readonly metricLabelSelector?: string;
}

async function itemsAt(member: KubeReader, apiVersion: string, query: MetricsQuery, signal: AbortSignal) {
  const { path, ...selectors } = query;
  const search = new URLSearchParams(Object.entries(selectors).filter(([, selector]) => selector)).toString();
  const url = `/apis/${apiVersion}/${path.map(encodeURIComponent).join('/')}${search && `?${search}`}`;
  const reply = await member.request('GET', url, { signal, retryWhenThrottled: false });
  if (!isObject(reply)) throw new FlotillaError('InternalError', `its answer for ${apiVersion} is not JSON`);
  return listAt(reply, 'items').map((item) => objectAt(item) ?? {});
}

function checked<T extends TSchema>(schema: T, item: JsonObject): Static<T> {
  const { value, mistyped, invalid } = conform(item, schema);
  const faults = [...mistyped, ...invalid];
  if (faults.length === 0) return value;
  throw new FlotillaError('InternalError', `it answered with a malformed metric: ${describeFields(faults)}`);
}

export async function readPodMetrics(member: KubeReader, query: MetricsQuery, signal: AbortSignal) {
  const items = await itemsAt(member, RESOURCE_METRICS, query, signal);
  return items.map((item): PodMetrics => checked(podMetrics, item));
}

const fromV1beta1 = ({ metricName: name, selector, window: windowSeconds, ...rest }: JsonObject): JsonObject => ({
  ...rest,
  metric: { name, selector },
  windowSeconds,
});

export async function readCustomMetrics(member: KubeReader, query: MetricsQuery, signal: AbortSignal) {
  const items = await itemsAt(member, `${CUSTOM_METRICS}/v1beta2`, query, signal).catch(async (error: unknown) => {
    if (!hasCode(error, 'NotFound')) throw error;
    return (await itemsAt(member, `${CUSTOM_METRICS}/v1beta1`, query, signal)).map(fromV1beta1);
  });
  return items.map((item): CustomValue => checked(customValue, item));
}

export async function readExternalMetrics(member: KubeReader, query: MetricsQuery, signal: AbortSignal) {
  const items = await itemsAt(member, EXTERNAL_METRICS, query, signal);
  return items.map((item): ExternalValue => checked(externalValue, item));
}
