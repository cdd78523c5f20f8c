import { checkLabelSelector } from '@flotilla/kube';
import { checkEach, checkName, type Faults, noLongerThan, qualifiedName } from '@flotilla/kube/schema';
import {
  type AffinityTerm,
  type ClusterAffinity,
  heedsRoom,
  type Placement,
  type SpreadConstraint,
  spreadSubjectOf,
  strategyOf,
  type Toleration,
} from './schema.ts';

const MAX_AFFINITY_NAME_LENGTH = 32;

export function withPlacementDefaults(placement: Placement): Placement {
  const { replicaScheduling, spreadConstraints } = placement;
  return {
    ...placement,
    replicaScheduling:
      replicaScheduling && strategyOf(placement) !== 'Duplicated'
        ? { replicaDivisionPreference: 'Weighted', ...replicaScheduling }
        : replicaScheduling,
    spreadConstraints: spreadConstraints?.map((constraint) => ({
      ...constraint,
      spreadByField: constraint.spreadByField ?? (constraint.spreadByLabel ? undefined : 'cluster'),
      minGroups: constraint.minGroups === 0 ? 1 : (constraint.minGroups ?? 1),
    })),
  };
}

export function* checkAffinity(field: string, affinity: ClusterAffinity | undefined): Faults {
  yield* checkLabelSelector(`${field}.labelSelector`, affinity?.labelSelector);
  const expressions = affinity?.fieldSelector?.matchExpressions;
  yield* checkEach(`${field}.fieldSelector.matchExpressions`, expressions, function* (at, { key, operator }) {
    if (!['provider', 'region', 'zone'].includes(key)) {
      yield { field: `${at}.key`, message: `unsupported key "${key}", must be provider, region, or zone` };
    }
    if (operator !== 'In' && operator !== 'NotIn') {
      yield { field: `${at}.operator`, message: `unsupported operator "${operator}", must be In or NotIn` };
    }
  });
}

function* checkNamedAffinity(field: string, term: AffinityTerm, taken: Set<string>): Faults {
  const at = `${field}.affinityName`;
  yield* checkAffinity(field, term);
  yield* checkName(
    at,
    term.affinityName,
    (name) => noLongerThan(MAX_AFFINITY_NAME_LENGTH)(name) ?? qualifiedName(name),
  );
  if (taken.has(term.affinityName)) {
    yield { field: at, message: 'each affinity term in a policy must have a unique name' };
  }
  taken.add(term.affinityName);
}

function* checkOverflow(field: string, term: AffinityTerm, placement: Placement): Faults {
  if (!term.overflowAffinities?.length) return;
  if (!heedsRoom(strategyOf(placement))) yield { field, message: 'needs dynamicWeight or Aggregated' };
  if (!term.clusterNames?.length && !term.exclude?.length && !term.labelSelector && !term.fieldSelector) {
    yield { field, message: 'cannot be set on a term whose own affinity is empty' };
  }
  const taken = new Set([term.affinityName]);
  yield* checkEach(field, term.overflowAffinities, (at, overflow) => checkNamedAffinity(at, overflow, taken));
}

function* checkSpread(field: string, constraints: readonly SpreadConstraint[] = []): Faults {
  const seen = new Set<string>();
  yield* checkEach(field, constraints, function* (at, constraint) {
    const { spreadByField, spreadByLabel, minGroups = 0, maxGroups = 0 } = constraint;
    if (spreadByField && spreadByLabel) {
      yield { field: at, message: 'spreadByLabel should not co-exist with spreadByField' };
    }
    if (spreadByLabel) yield* checkName(`${at}.spreadByLabel`, spreadByLabel, qualifiedName);
    if (minGroups < 0) yield { field: `${at}.minGroups`, message: 'minGroups lower than 0 is not allowed' };
    if (maxGroups < 0) yield { field: `${at}.maxGroups`, message: 'maxGroups lower than 0 is not allowed' };
    if (maxGroups > 0 && maxGroups < minGroups) {
      yield { field: `${at}.maxGroups`, message: 'maxGroups lower than minGroups is not allowed' };
    }
    const subject = spreadSubjectOf(constraint);
    if (seen.has(subject)) yield { field: at, message: `multiple ${subject} spread constraints are not allowed` };
    seen.add(subject);
  });
  if (constraints.some(({ spreadByField }) => spreadByField) && !seen.has('cluster')) {
    const message =
      'the cluster spread constraint must be enabled in one of the constraints in case of SpreadByField is enabled';
    yield { field, message };
  }
}

function* checkWorkloadAffinity(field: string, { affinity, antiAffinity }: Placement['workloadAffinity'] = {}): Faults {
  for (const [rule, grouping] of Object.entries({ affinity, antiAffinity })) {
    if (grouping) yield* checkName(`${field}.${rule}.groupByLabelKey`, grouping.groupByLabelKey, qualifiedName);
  }
  if (affinity && affinity.groupByLabelKey === antiAffinity?.groupByLabelKey) {
    yield { field: `${field}.antiAffinity.groupByLabelKey`, message: 'must differ from that of affinity' };
  }
}

function* checkToleration(field: string, { operator = '' }: Toleration): Faults {
  if (['', 'Equal', 'Exists'].includes(operator)) return;
  yield { field: `${field}.operator`, message: `unsupported operator "${operator}", must be Equal or Exists` };
}

export function* checkPlacement(field: string, placement: Placement | undefined): Faults {
  if (!placement) return;
  const { clusterAffinity, clusterAffinities, clusterTolerations, spreadConstraints, replicaScheduling } = placement;
  if (clusterAffinity && clusterAffinities?.length) {
    yield { field: `${field}.clusterAffinities`, message: 'clusterAffinities cannot co-exist with clusterAffinity' };
  }
  yield* checkAffinity(`${field}.clusterAffinity`, clusterAffinity);
  const taken = new Set<string>();
  yield* checkEach(`${field}.clusterAffinities`, clusterAffinities, function* (at, term) {
    yield* checkNamedAffinity(at, term, taken);
    yield* checkOverflow(`${at}.overflowAffinities`, term, placement);
  });
  yield* checkEach(`${field}.clusterTolerations`, clusterTolerations, checkToleration);
  yield* checkSpread(`${field}.spreadConstraints`, spreadConstraints);
  yield* checkWorkloadAffinity(`${field}.workloadAffinity`, placement.workloadAffinity);
  const weights = replicaScheduling?.weightPreference?.staticWeightList;
  yield* checkEach(`${field}.replicaScheduling.weightPreference.staticWeightList`, weights, function* (at, rule) {
    yield* checkAffinity(`${at}.targetCluster`, rule.targetCluster);
    if (rule.weight < 1) yield { field: `${at}.weight`, message: 'must be at least 1' };
  });
}
