// What a binding makes of each cluster, whatever it holds there.
import { own } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import {
  type Cluster,
  describeTaint,
  firstExpiry,
  matchesAffinity,
  takesNamespace,
  untoleratedTaint,
} from '@flotilla/kinds/cluster';
import {
  type AffinityTerm,
  type ClusterAffinity,
  type Placement,
  type SpreadConstraint,
  spreadSubjectOf,
  strategyOf,
} from '@flotilla/kinds/placement';
import { typeKeyOf } from '@flotilla/kube';
import type { Column, Fleet } from './fleet.ts';

export type Term = Partial<AffinityTerm>;

interface Taints {
  /** The first that is not tolerated. */
  readonly barring?: string;
  /** The NoExecute taint whose toleration runs out first. */
  readonly expiry?: { readonly taint: string; readonly at: number };
}

export interface Profile {
  readonly servesApi: Column<boolean>;
  readonly takesNamespace: Column<boolean>;
  /** For each affinity term: 0 if the cluster matches it, else which of its overflows it matches, from 1, else -1. */
  readonly tiers: readonly Column<number>[];
  readonly taints: Column<Taints | undefined>;
  /** By the static weights. */
  readonly weights: Column<number>;
  /** Its group under each topology constraint, if it has one. */
  readonly groups: Column<readonly (string | undefined)[]>;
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

const serves = ({ status }: Cluster, api: string): boolean =>
  status?.apiEnablements?.some(({ groupVersion, resources }) =>
    resources?.some(({ kind }) => `${groupVersion}/${kind}` === api),
  ) ?? false;

function tierOf(cluster: Cluster, term: Term): number {
  if (matchesAffinity(cluster, term)) return 0;
  const overflow = term.overflowAffinities?.findIndex((one) => matchesAffinity(cluster, one)) ?? -1;
  return overflow < 0 ? -1 : overflow + 1;
}

function taintsOf({ spec }: Cluster, tolerations: Placement['clusterTolerations']): Taints | undefined {
  const [barring, expiry] = [untoleratedTaint(spec.taints, tolerations), firstExpiry(spec.taints, tolerations)];
  if (!barring && !expiry) return undefined;
  return {
    barring: barring && describeTaint(barring),
    expiry: expiry && { taint: describeTaint(expiry.taint), at: expiry.at },
  };
}

const weightOf = (
  cluster: Cluster,
  rules: readonly { targetCluster: ClusterAffinity; weight: number }[] = [],
): number =>
  rules.reduce(
    (most, { targetCluster, weight }) => (weight > most && matchesAffinity(cluster, targetCluster) ? weight : most),
    0,
  );

const groupsOf = ({ metadata, spec }: Cluster, topology: readonly SpreadConstraint[] = []): (string | undefined)[] =>
  topology.map(({ spreadByField, spreadByLabel = '' }) => {
    if (!spreadByField) return own(metadata.labels, spreadByLabel);
    const value = spreadByField === 'zone' ? spec.zones?.[0] : spreadByField === 'region' ? spec.region : spec.provider;
    return value === '' ? undefined : value;
  });

export function profileOf({ spec: { placement = {}, resource } }: Binding, fleet: Fleet): Profile {
  const { staticWeightList } = placement.replicaScheduling?.weightPreference ?? {};
  const topology = topologyOf(placement);
  return {
    servesApi: fleet.column(serves, typeKeyOf(resource)),
    takesNamespace: fleet.column(takesNamespace, resource.namespace ?? ''),
    tiers: termsOf(placement).map((term) => fleet.column(tierOf, term)),
    taints: fleet.column(taintsOf, placement.clusterTolerations),
    weights: fleet.column(weightOf, strategyOf(placement) === 'StaticWeight' ? staticWeightList : undefined),
    groups: fleet.column(groupsOf, topology.length > 0 ? topology : undefined),
  };
}
