export { type RatePolicy, type ScalingRules, withDefaultRules } from './behavior.ts';
export { boundsOf, externalCombinationOf, FederatedHPA, metricsOf, type ScalingHistory } from './kind.ts';
export {
  currentIn,
  describeMetric,
  type Figures,
  isOfPods,
  type MetricSource,
  type MetricStatus,
  sourceOf,
  statusOf,
} from './metric.ts';
export { checkReference, referenceSchema, targetIdentityOf, targetOf } from './target.ts';
