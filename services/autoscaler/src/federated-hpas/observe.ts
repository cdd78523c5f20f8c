// Gathers what one autoscaler goes by. A cluster that fails is noted, and the others are still read.
import { FlotillaError, isAbort, messageOf, parseDuration } from '@flotilla/base';
import { compareText, own } from '@flotilla/base/json';
import {
  externalCombinationOf,
  type FederatedHPA,
  isOfPods,
  type MetricSource,
  metricsOf,
  sourceOf,
} from '@flotilla/kinds/federated-hpa';
import { type ConditionUpdate, parseLabelSelector } from '@flotilla/kube';
import { combineSeries, type ExternalValue, type PodMetrics } from '@flotilla/members';
import type { Copy, Placed } from './copies.ts';
import { scalingActive } from './decision/conditions.ts';
import { type Observation, type Pod, type Reading, type Sample, sumOf, thousandthsOf } from './decision/observation.ts';
import { targetsWholeValue } from './decision/value-metric.ts';
import type { Queries } from './queries.ts';

type Source<Type extends MetricSource['type']> = Extract<MetricSource, { type: Type }>;

const sampleOf = (
  metrics: PodMetrics | undefined,
  source: Source<'Resource' | 'ContainerResource'>,
): Sample | undefined => {
  const { containers = [], timestamp = '', window = '' } = metrics ?? {};
  const usages = containers
    .filter(({ name }) => source.type === 'Resource' || name === source.container)
    .map(({ usage }) => own(usage, source.name));
  if (usages.length === 0 || !usages.every((one) => one !== undefined)) return undefined;
  return {
    value: sumOf(usages.map(thousandthsOf)),
    since: Date.parse(timestamp) - (parseDuration(window) ?? 0) || undefined,
  };
};

async function samplesOn(cluster: string, source: Source<'Resource' | 'ContainerResource' | 'Pods'>, queries: Queries) {
  if (source.type !== 'Pods') {
    const usage = await queries.usage(cluster);
    return (pod: Pod) => sampleOf(usage.get(pod.name), source);
  }
  const values = await queries.podsMetric(cluster, source.metric);
  return (pod: Pod): Sample | undefined => {
    const found = values.get(pod.name);
    return found && { value: thousandthsOf(found.value) };
  };
}

function parsed(selector: string | undefined) {
  try {
    return selector ? parseLabelSelector(selector) : undefined;
  } catch {
    return undefined;
  }
}

/** Adapters report NaN and infinity as the ends of a 64-bit integer. */
const isPlausible = (thousandths: number) => thousandths >= 0 && thousandths < 2 ** 63;

async function valuesOn(
  cluster: string,
  source: Source<'Object' | 'External'>,
  queries: Queries,
): Promise<ExternalValue[]> {
  const values =
    source.type === 'External'
      ? await queries.externalMetric(cluster, source.metric)
      : [await queries.objectMetric(cluster, { apiVersion: 'v1', ...source.describedObject }, source.metric)].flatMap(
          (found) => (found ? { metricName: source.metric.name, value: found.value } : []),
        );
  const odd = values.find(({ value }) => !isPlausible(thousandthsOf(value)));
  if (odd) throw new FlotillaError('Invalid', `it reports ${String(odd.value)} for ${odd.metricName}`);
  return values;
}

/** `everywhere` gives the clusters to ask about a target that is placed on none. */
export async function observe(
  autoscaler: FederatedHPA,
  { target, copies, leaving, ...counts }: Placed,
  queries: Queries,
  everywhere: () => string[],
): Promise<Observation | ConditionUpdate> {
  const unread = new Map(leaving.map((cluster) => [cluster, 'its copy is being replaced']));
  /** The answers of those that give one. */
  async function fromEach<T extends Pick<Copy, 'cluster'>, Answer>(
    all: readonly T[],
    ask: (one: T) => Promise<Answer>,
  ) {
    const results = await Promise.allSettled(all.map(ask));
    return results.flatMap((result, index) => {
      if (result.status === 'fulfilled') return [result.value];
      const cluster = all[index]?.cluster ?? '';
      if (!unread.has(cluster)) {
        unread.set(cluster, isAbort(result.reason) ? 'it did not answer in time' : messageOf(result.reason));
      }
      return [];
    });
  }

  const sources = metricsOf(autoscaler).map(sourceOf);
  const needsPods = sources.some((source) => isOfPods(source) || targetsWholeValue(source));
  const running = needsPods ? copies.filter(({ replicas }) => replicas > 0) : [];
  const listing = fromEach(running, async (copy) => {
    const selector = parsed(copy.selector ?? (await queries.selector(copy.cluster, target.kind, target.template)));
    return { ...copy, pods: selector && (await queries.pods(copy.cluster))(selector) };
  });

  const asked = copies.length > 0 ? copies : everywhere().map((cluster) => ({ cluster }));
  async function readValue(source: Source<'Object' | 'External'>): Promise<Reading> {
    const answers = await fromEach(asked, async ({ cluster }) => ({
      cluster,
      values: await valuesOn(cluster, source, queries),
    }));
    const across = source.type === 'Object' ? 'Sum' : externalCombinationOf(autoscaler);
    const series = combineSeries(
      answers.map(({ values }) => values),
      across,
    );
    return {
      source,
      samples: new Map(),
      value: series.length > 0 ? sumOf(series.map(({ value }) => thousandthsOf(value))) : undefined,
      answers: new Map(answers.map(({ cluster, values }) => [cluster, values.length > 0])),
    };
  }

  async function read(source: MetricSource): Promise<Reading> {
    if (source.type === 'Object' || source.type === 'External') return readValue(source);
    const samples = new Map<Pod, Sample>();
    // It does not wait for the pods, or one slow member would use up the others' time.
    await fromEach(running, async ({ cluster }) => {
      const sampleFor = await samplesOn(cluster, source, queries);
      for (const pod of (await listing).find((one) => one.cluster === cluster)?.pods ?? []) {
        const sample = sampleFor(pod);
        if (sample && isPlausible(sample.value)) samples.set(pod, sample);
      }
    });
    return { source, samples };
  }

  const [listed, readings] = await Promise.all([listing, Promise.all(sources.map(read))]);
  const unselected = listed.find(({ pods }) => !pods);
  if (unselected) {
    return scalingActive(
      false,
      'InvalidSelector',
      `the scale of the copy on ${unselected.cluster} has no valid selector for its pods`,
    );
  }
  const replicasIn = (some: readonly Copy[]) => sumOf(some.map(({ replicas }) => replicas));
  return {
    ...counts,
    pods: listed.flatMap(({ pods = [] }) => pods),
    unseenPods: replicasIn(running) - replicasIn(listed),
    readings,
    unread: new Map([...unread].sort(([a], [b]) => compareText(a, b))),
  };
}
