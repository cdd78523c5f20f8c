// Reads a member's three metrics APIs, and checks what they answer.
import { describeFields, FlotillaError, hasCode } from '@flotilla/base';
import { isObject, type JsonObject, listAt, objectAt } from '@flotilla/base/json';
import { conform, flag, freeForm, int64, list, mapOf, quantity, struct, text, time } from '@flotilla/kube/schema';
import type { KubeReader } from '@flotilla/kube-client';
import type { Static, TSchema } from '@sinclair/typebox';

export const RESOURCE_METRICS = 'metrics.k8s.io/v1beta1';
export const CUSTOM_METRICS = 'custom.metrics.k8s.io';
export const EXTERNAL_METRICS = 'external.metrics.k8s.io/v1beta1';

const metadata = struct({ name: text }, { namespace: text, labels: mapOf(text), creationTimestamp: time });
const podMetrics = struct(
  { metadata },
  { timestamp: time, window: text, containers: list(struct({ name: text }, { usage: mapOf(quantity) })) },
);
const nodeMetrics = struct({ metadata }, { timestamp: time, window: text, usage: mapOf(quantity) });
const nodeSize = struct(
  { metadata },
  {
    status: struct(
      {},
      {
        capacity: mapOf(quantity),
        allocatable: mapOf(quantity),
        nodeInfo: struct({}, { swap: struct({}, { capacity: int64 }) }),
      },
    ),
  },
);
const listedMetric = struct({ name: text }, { namespaced: flag });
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
export type NodeMetrics = Static<typeof nodeMetrics>;
/** What a node's usage is a share of. */
export type NodeSize = Static<typeof nodeSize>;
/** An entry in the discovery of custom or external metrics. */
export type ListedMetric = Static<typeof listedMetric>;
/** In the form of v1beta2. */
export type CustomValue = Static<typeof customValue>;
export type ExternalValue = Static<typeof externalValue>;

export interface MetricsQuery {
  /** The segments after the API's version, such as `namespaces`, `shop` and `pods`. */
  readonly path: readonly string[];
  /** Asks for the one pod or node of this name, in place of a list. */
  readonly name?: string;
  readonly labelSelector?: string;
  readonly metricLabelSelector?: string;
}

async function replyAt(member: KubeReader, apiVersion: string, query: MetricsQuery, signal: AbortSignal) {
  const { path, name, ...selectors } = query;
  const search = new URLSearchParams(Object.entries(selectors).filter(([, selector]) => selector)).toString();
  const segments = (name ? [...path, name] : path).map(encodeURIComponent);
  const url = [apiVersion === 'v1' ? '/api' : '/apis', apiVersion, ...segments].join('/') + (search && `?${search}`);
  const reply = await member.request('GET', url, { signal, retryWhenThrottled: false });
  if (!isObject(reply)) throw new FlotillaError('InternalError', `its answer for ${apiVersion} is not JSON`);
  return reply;
}

const objectsAt = (reply: JsonObject, field: string) => listAt(reply, field).map((item) => objectAt(item) ?? {});

async function itemsAt(member: KubeReader, apiVersion: string, query: MetricsQuery, signal: AbortSignal) {
  const reply = await replyAt(member, apiVersion, query, signal);
  return query.name ? [reply] : objectsAt(reply, 'items');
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

export async function readNodeMetrics(member: KubeReader, query: MetricsQuery, signal: AbortSignal) {
  const items = await itemsAt(member, RESOURCE_METRICS, query, signal);
  return items.map((item): NodeMetrics => checked(nodeMetrics, item));
}

export async function readNodeSizes(member: KubeReader, query: MetricsQuery, signal: AbortSignal) {
  const items = await itemsAt(member, 'v1', query, signal);
  return items.map((item): NodeSize => checked(nodeSize, item));
}

export async function readListedMetrics(member: KubeReader, apiVersion: string, signal: AbortSignal) {
  const reply = await replyAt(member, apiVersion, { path: [] }, signal);
  return objectsAt(reply, 'resources').map((entry): ListedMetric => checked(listedMetric, entry));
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
