import { own } from '@flotilla/base/json';
import { conditionsSchema, type Resource } from '@flotilla/kube';
import { column, conditionColumn, type Kind, wide } from '@flotilla/kube/kind';
import {
  checkEach,
  checkRange,
  count,
  defaulting,
  described,
  int32,
  int64,
  list,
  struct,
  text,
  time,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { behaviorSchema, checkRules, withDefaultRules } from './behavior.ts';
import { checkMetric, isOfPods, type Metric, metricSchema, metricStatusSchema } from './metric.ts';
import { checkReference, referenceSchema } from './target.ts';

/** `Max` or `Sum`: how the values that several members report for one external series are combined. */
const EXTERNAL_METRICS = 'flotilla.dev/external-metrics';
const MAX_METRICS = 50;

const spec = struct(
  {
    scaleTargetRef: described('The template to scale, in the same namespace.', referenceSchema),
    maxReplicas: described('The most replicas. Under Duplicated, this and minReplicas are for each cluster.', int32),
  },
  {
    minReplicas: described('The fewest replicas. 0 needs an Object or External metric.', defaulting(int32, 1)),
    metrics: described('The one that asks for the most replicas wins. The default is 80% of cpu.', list(metricSchema)),
    behavior: described('How fast the count may change.', behaviorSchema),
  },
);

const history = struct(
  { targetUID: described('The template that it is about.', text) },
  {
    proposals: described(
      'What the metrics have asked for, each until the next. It reaches as far back as the stabilization windows.',
      list(struct({ time: described('From when.', time), replicas: described('How many.', count) }, {})),
    ),
    reporters: described(
      'Where the Object and External metrics have been found.',
      struct(
        {
          generation: described('That of the spec which named them.', int64),
          clusters: described('The clusters, for each metric in the order of the spec.', list(list(text))),
        },
        {},
      ),
    ),
    rescales: described(
      'The latest changes, oldest first.',
      list(
        struct(
          {
            time: described('When it was made.', time),
            from: described('The replicas before.', count),
            to: described('The replicas after.', count),
            reason: described('Why.', text),
          },
          {},
        ),
      ),
    ),
  },
);

const status = struct(
  { desiredReplicas: described('The replicas that the template was given or left with.', int32) },
  {
    currentReplicas: described('The replicas that the template had before that.', int32),
    lastScaleTime: described('When the count was last changed.', time),
    observedGeneration: described('The generation that this status is for.', int64),
    currentMetrics: described('The metrics that could be read, in the order of the spec.', list(metricStatusSchema)),
    conditions: described('AbleToScale, ScalingActive, ScalingLimited, ClustersRead and Contested.', conditionsSchema),
    history: described('What the windows and rate limits go by, so that a restart loses neither.', history),
  },
);

export type FederatedHPA = Resource<Static<typeof spec>, Static<typeof status>>;
export type ScalingHistory = Static<typeof history>;

const CPU: Metric = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } },
};

export const metricsOf = ({ spec: { metrics } }: FederatedHPA): readonly Metric[] =>
  metrics?.length ? metrics : [CPU];

export const boundsOf = ({ spec: { minReplicas = 1, maxReplicas } }: FederatedHPA) => ({
  min: minReplicas,
  max: maxReplicas,
});

export const externalCombinationOf = ({ metadata }: FederatedHPA) =>
  own(metadata.annotations, EXTERNAL_METRICS) === 'Sum' ? 'Sum' : 'Max';

export const FederatedHPA: Kind<FederatedHPA> = {
  apiVersion: 'autoscaling.karmada.io/v1alpha1',
  kind: 'FederatedHPA',
  plural: 'federatedhpas',
  shortNames: ['fhpa'],
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(
    described(
      "Sets a template's replicas by the metrics of its pods on all of its clusters.",
      struct({ spec: described('What to scale, and by what.', spec) }, { status: described('Its last pass.', status) }),
    ),
  ),
  hasStatus: true,
  isNotedInPlans: true,
  access: { read: 'view', write: 'edit' },
  columns: [
    column('Reference-Kind', 'spec.scaleTargetRef.kind'),
    column('Reference-Name', 'spec.scaleTargetRef.name'),
    column('MinPods', 'spec.minReplicas'),
    column('MaxPods', 'spec.maxReplicas'),
    column('Replicas', 'status.currentReplicas'),
    wide(conditionColumn('ScalingActive')),
  ],

  onWrite(autoscaler) {
    const { behavior } = autoscaler.spec;
    const defaults = { metrics: metricsOf(autoscaler), behavior: behavior && withDefaultRules(behavior) };
    return { ...autoscaler, spec: { ...autoscaler.spec, ...defaults } };
  },

  *validate(autoscaler) {
    const { scaleTargetRef, behavior } = autoscaler.spec;
    const [{ min, max }, metrics] = [boundsOf(autoscaler), metricsOf(autoscaler)];
    yield* checkReference('spec.scaleTargetRef', scaleTargetRef);
    if (min < (metrics.every(isOfPods) ? 1 : 0)) {
      const message = 'must be greater than or equal to 1, or 0 with an Object or External metric';
      yield { field: 'spec.minReplicas', message };
    }
    yield* checkRange('spec.maxReplicas', max, 1);
    if (max < min) yield { field: 'spec.maxReplicas', message: 'must be greater than or equal to minReplicas' };
    if (metrics.length > MAX_METRICS) yield { field: 'spec.metrics', message: `may have at most ${MAX_METRICS}` };
    else yield* checkEach('spec.metrics', metrics, checkMetric);
    yield* checkRules('spec.behavior.scaleUp', behavior?.scaleUp);
    yield* checkRules('spec.behavior.scaleDown', behavior?.scaleDown);
    if (!['Max', 'Sum'].includes(own(autoscaler.metadata.annotations, EXTERNAL_METRICS) ?? 'Max')) {
      yield { field: `metadata.annotations[${EXTERNAL_METRICS}]`, message: 'must be Max or Sum' };
    }
  },
};
