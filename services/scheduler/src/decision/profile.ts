// What a placement makes of a cluster, whichever binding has that placement.
import {
  type AffinityTerm,
  type Binding,
  type Cluster,
  type Expiry,
  firstExpiry,
  matchesAffinity,
  own,
  type Placement,
  type SpreadConstraint,
  spreadSubjectOf,
  strategyOf,
  type Taint,
  untoleratedTaint,
} from '@flotilla/model';

export type Term = Partial<AffinityTerm>;

export interface Profile {
  /** For each affinity term: 0 if the cluster matches it, else which of its overflows it matches, from 1, else -1. */
  readonly tiers: readonly number[];
  /** The first that is not tolerated. */
  readonly taint?: Taint;
  /** The NoExecute taint whose toleration runs out first. */
  readonly expiry?: Expiry;
  /** By the static weights. */
  readonly weight: number;
  /** Its group under each topology constraint, if it has one. */
  readonly groups: readonly (string | undefined)[];
}

export const termsOf = ({ clusterAffinities = [], clusterAffinity = {} }: Placement): readonly Term[] =>
  clusterAffinities.length > 0 ? clusterAffinities : [clusterAffinity];

export const termInUse = ({ spec: { placement = {} }, status }: Binding): number =>
  Math.max(
    termsOf(placement).findIndex(({ affinityName }) => affinityName === status?.schedulerObservingAffinityName),
    0,
  );

export const topologyOf = ({ spreadConstraints = [] }: Placement): SpreadConstraint[] =>
  spreadConstraints.filter((constraint) => spreadSubjectOf(constraint) !== 'cluster');

function groupOf(
  { metadata, spec }: Cluster,
  { spreadByField, spreadByLabel = '' }: SpreadConstraint,
): string | undefined {
  if (!spreadByField) return own(metadata.labels, spreadByLabel);
  const value = spreadByField === 'zone' ? spec.zones?.[0] : spreadByField === 'region' ? spec.region : spec.provider;
  return value === '' ? undefined : value;
}

function weightOf(cluster: Cluster, placement: Placement): number {
  const rules =
    strategyOf(placement) === 'StaticWeight' ? placement.replicaScheduling?.weightPreference?.staticWeightList : [];
  return (rules ?? []).reduce(
    (most, { targetCluster, weight }) => (weight > most && matchesAffinity(cluster, targetCluster) ? weight : most),
    0,
  );
}

export const profileOf = (cluster: Cluster, placement: Placement): Profile => ({
  tiers: termsOf(placement).map((term) =>
    [term, ...(term.overflowAffinities ?? [])].findIndex((one) => matchesAffinity(cluster, one)),
  ),
  taint: untoleratedTaint(cluster.spec.taints, placement.clusterTolerations),
  expiry: firstExpiry(cluster.spec.taints, placement.clusterTolerations),
  weight: weightOf(cluster, placement),
  groups: topologyOf(placement).map((constraint) => groupOf(cluster, constraint)),
});
