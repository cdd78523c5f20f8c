// A metric as an autoscaler asks for it, and as its status reports it.
import { checkLabelSelector, labelSelectorSchema } from '@flotilla/kube';
import { parseQuantity } from '@flotilla/kube/resources';
import {
  checkName,
  described,
  dnsLabel,
  type Faults,
  int32,
  oneOf,
  qualifiedName,
  quantity,
  struct,
  text,
} from '@flotilla/kube/schema';
import type { Static, TProperties } from '@sinclair/typebox';
import { checkReference, checkSegment, referenceSchema } from './target.ts';

const figures = {
  value: described('The value of the metric.', quantity),
  averageValue: described('The value for each pod.', quantity),
  averageUtilization: described("The use of a resource, as a percentage of the pods' requests.", int32),
};
const targetSchema = struct(
  { type: described('Which of the figures is given.', oneOf('Utilization', 'Value', 'AverageValue')) },
  figures,
);
const figuresSchema = struct({}, figures);
const name = described('The resource, such as cpu or memory.', text);
const metric = described(
  'Which metric.',
  struct(
    { name: described('Its name.', text) },
    { selector: described('Narrows it to the series that have these labels.', labelSelectorSchema) },
  ),
);

const metricWith = <Figures extends TProperties>(figure: Figures) =>
  struct(
    {
      type: described(
        'Which of the other fields is set.',
        oneOf('Resource', 'ContainerResource', 'Pods', 'Object', 'External'),
      ),
    },
    {
      resource: described('What the pods use of a resource.', struct({ name, ...figure }, {})),
      containerResource: described(
        'What one container of each pod uses of a resource.',
        struct({ name, container: described("The container's name.", text), ...figure }, {}),
      ),
      pods: described('A custom metric that each pod has.', struct({ metric, ...figure }, {})),
      object: described(
        "A custom metric of one object, such as an Ingress. The clusters' values are added.",
        struct({ describedObject: described('The object.', referenceSchema), metric, ...figure }, {}),
      ),
      external: described(
        'A metric from outside the clusters, such as the length of a queue.',
        struct({ metric, ...figure }, {}),
      ),
    },
  );

export const metricSchema = metricWith({ target: described('The figure to keep it at.', targetSchema) });
export const metricStatusSchema = metricWith({ current: described('The figure that it has.', figuresSchema) });

export type Metric = Static<typeof metricSchema>;
export type MetricStatus = Static<typeof metricStatusSchema>;
export type Figures = Static<typeof figuresSchema>;

const FIELDS = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
} as const;

/** A metric's type together with the field that goes with it. */
export type MetricSource = {
  [Type in Metric['type']]: { readonly type: Type } & NonNullable<Metric[(typeof FIELDS)[Type]]>;
}[Metric['type']];

export const sourceOf = (one: Metric) => ({ ...one[FIELDS[one.type]], type: one.type }) as MetricSource;

export function statusOf(source: MetricSource, current: Figures): MetricStatus {
  const { type, ...block } = source;
  return { type, [FIELDS[type]]: { ...block, target: undefined, current } };
}

export const currentIn = (status: MetricStatus): Figures | undefined => status[FIELDS[status.type]]?.current;

/** The others can be read while there is no pod. */
export const isOfPods = ({ type }: Pick<Metric, 'type'>): boolean => type !== 'Object' && type !== 'External';

/** As Kubernetes names it in events. */
export function describeMetric(source: MetricSource): string {
  if (source.type === 'Pods') return `pods metric ${source.metric.name}`;
  if (source.type === 'Object') return `${source.describedObject.kind} metric ${source.metric.name}`;
  if (source.type === 'External') return `external metric ${source.metric.name}`;
  const resource = `${source.name} ${source.type === 'Resource' ? 'resource' : 'container resource'}`;
  return source.target.averageUtilization === undefined ? resource : `${resource} utilization (percentage of request)`;
}

const FIGURES_BY_TYPE: Readonly<Record<Metric['type'], readonly (keyof Figures)[]>> = {
  Resource: ['averageUtilization', 'averageValue'],
  ContainerResource: ['averageUtilization', 'averageValue'],
  Pods: ['averageValue'],
  Object: ['value', 'averageValue'],
  External: ['value', 'averageValue'],
};

function* checkTarget(field: string, { type, target }: MetricSource): Faults {
  for (const key of ['value', 'averageValue', 'averageUtilization'] as const) {
    if (parseQuantity(target[key] ?? 1) <= 0n) yield { field: `${field}.${key}`, message: 'must be greater than 0' };
  }
  const choices = FIGURES_BY_TYPE[type];
  const given = choices.filter((key) => target[key] !== undefined);
  if (given.length === 0) yield { field, message: `must set ${choices.join(' or ')}` };
  // Kubernetes takes both for an object, and goes by the target's type.
  if (given.length > 1 && type !== 'Object') yield { field, message: `may not set both ${choices.join(' and ')}` };
}

const containerResourceName = (resource: string) =>
  /^(cpu|memory|ephemeral-storage|hugepages-.+)$|\//.test(resource)
    ? qualifiedName(resource)
    : 'must be cpu, memory, ephemeral-storage, hugepages-SIZE or an extended resource';

export function* checkMetric(at: string, one: Metric): Faults {
  const field = `${at}.${FIELDS[one.type]}`;
  for (const other of Object.values(FIELDS).filter((key) => one[key] && key !== FIELDS[one.type])) {
    yield { field: `${at}.${other}`, message: `may not be set with the type ${one.type}` };
  }
  if (!one[FIELDS[one.type]]) {
    yield { field, message: `is required with the type ${one.type}` };
    return;
  }
  const source = sourceOf(one);
  yield* checkTarget(`${field}.target`, source);
  if (source.type === 'Resource' && !source.name) yield { field: `${field}.name`, message: 'is required' };
  if (source.type === 'ContainerResource') {
    yield* checkName(`${field}.name`, source.name, containerResourceName);
    yield* checkName(`${field}.container`, source.container, dnsLabel);
  }
  if (source.type === 'Object') yield* checkReference(`${field}.describedObject`, source.describedObject);
  if ('metric' in source) {
    yield* checkSegment(`${field}.metric.name`, source.metric.name);
    yield* checkLabelSelector(`${field}.metric.selector`, source.metric.selector);
  }
}
