import { stringAt } from '@flotilla/base/json';
import { type Cluster, matchesAffinity } from '@flotilla/kinds/cluster';
import type { Placement } from '@flotilla/kinds/placement';
import type { ObjectType } from '@flotilla/kube';
import { diagnoseService } from './diagnose.ts';

/** For a derived Service. The name of a headless one gives addresses, whatever its ports are called. */
export const diagnoseImport: typeof diagnoseService = (inputs) =>
  diagnoseService(inputs).filter(
    ({ reason }) => reason !== 'PortNotMatched' || stringAt(inputs.service, 'spec', 'clusterIP') !== 'None',
  );

/** The clusters that a placement asks for, and that are passed over because they do not serve the kind. */
export function lackingKind(
  { apiVersion, kind }: ObjectType,
  placement: Placement,
  fleet: readonly Cluster[],
): string[] {
  const affinities = placement.clusterAffinities ?? [placement.clusterAffinity ?? {}];
  const lacks = ({ status }: Cluster) =>
    status?.apiEnablements?.every(
      ({ groupVersion, resources }) => groupVersion !== apiVersion || !resources?.some((one) => one.kind === kind),
    );
  return fleet
    .filter((cluster) => lacks(cluster) && affinities.some((affinity) => matchesAffinity(cluster, affinity)))
    .map(({ metadata }) => metadata.name);
}
