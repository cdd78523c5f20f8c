import type { MultiClusterService } from './kind.ts';

/** What its writer should know: the parts that do less, or other, than they seem to. */
export function* warningsAbout({ spec }: MultiClusterService): Iterable<string> {
  if (spec.types.length === 0) yield 'spec.types is empty, so it does nothing';
  if (spec.types.includes('LoadBalancer')) {
    yield 'the type LoadBalancer is stored, and does nothing without an outside controller';
  }
  if (!spec.types.includes('CrossCluster')) return;
  if (spec.ports?.length) yield "spec.ports filters nothing: all of the Service's ports are shared";
  const [hasProviders, hasConsumers] = [spec.providerClusters?.length, spec.consumerClusters?.length];
  const [provision, consumption] = [spec.serviceProvisionClusters, spec.serviceConsumptionClusters];
  const isRangeIgnored = (hasProviders || provision?.length) && (hasConsumers || consumption?.length);
  for (const [field, names, isIgnored, successor] of [
    ['serviceProvisionClusters', provision, hasProviders, 'providerClusters'],
    ['serviceConsumptionClusters', consumption, hasConsumers, 'consumerClusters'],
    ['range', spec.range?.clusterNames, isRangeIgnored, 'providerClusters and consumerClusters'],
  ] as const) {
    if (names?.length) {
      yield `spec.${field} is deprecated, and is ${isIgnored ? 'ignored' : 'used'} here: use ${successor}`;
    }
  }
}
