// From the binding to its clusters.
import { numberAt } from '@flotilla/base/json';
import {
  awaitsDecision,
  type Binding,
  EVICTING,
  isComposite,
  isDivisible,
  NEEDS_ATTENTION,
  whyNotScheduled,
} from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { Placement } from '@flotilla/kinds/placement';
import { likeliest } from '@flotilla/kinds/template';
import { manifestsOf } from '@flotilla/kinds/work';
import { conditionOf, isTerminating, type KubeObject } from '@flotilla/kube';
import { awaiting } from './claim-findings.ts';
import { blocked, type Finding, healthy, progressing } from './explanation.ts';
import type { Facts } from './facts.ts';

/** By a word of the scheduler's reason for refusing a cluster. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/untolerated taint \{cluster.karmada.io\/not-ready/, 'A cluster is not Ready: `flotilla status` says why.'],
  [
    /untolerated taint \{(?!cluster.karmada.io\/not-ready)/,
    "Remove the taint (`flotilla uncordon`, for a cordon), or add to the policy's clusterTolerations.",
  ],
  [/API resource/, 'Install the kind on the members: a ClusterPropagationPolicy can send them its CRD.'],
  [/affinity constraint/, "Compare the policy's clusterAffinity with `kubectl get clusters --show-labels`."],
  [/property/, 'Give the clusters the region, zone, provider or label that the spread constraint names.'],
];

type Term = { readonly clusterNames?: readonly string[] } | undefined;

export const termsOf = (placement: Placement | undefined): Term[] => [
  placement?.clusterAffinity,
  ...(placement?.clusterAffinities ?? []),
];

/** Says which of the clusters that the terms name do not exist, if any. */
export function unknownClustersIn(terms: readonly Term[], clusters: readonly Cluster[]): string | undefined {
  const known = clusters.map(({ metadata }) => metadata.name);
  const unknown = [...new Set(terms.flatMap((term) => term?.clusterNames ?? []))].filter(
    (name) => !known.includes(name),
  );
  const described = unknown.map((name) => {
    const meant = likeliest(name, known);
    return meant ? `${name} (did you mean ${meant}?)` : name;
  });
  return unknown.length > 0 ? `There is no cluster named ${described.join(', ')}.` : undefined;
}

/** The condition has Karmada's words, which do not say what was asked for. */
export function shortfallOf({ spec, status }: Binding, message: string): string {
  const room = /^Clusters available replicas (\d+)/.exec(message)?.[1];
  const { resourceRequest = {}, nodeClaim } = status?.provedRequirements ?? spec.replicaRequirements ?? {};
  const needs = [
    ...Object.entries(resourceRequest).map((pair) => pair.join(' ')),
    ...(nodeClaim ? ['a node that it selects and tolerates'] : []),
  ];
  const each = needs.length > 0 ? `, each with ${needs.join(' and ')}` : '';
  return room
    ? `It wants ${spec.replicas ?? 0} replicas${each}, and its clusters have room for ${room} more.`
    : message;
}

function unplaced(binding: Binding, { clusters, verdicts }: Facts): Finding[] {
  const { status, reason, message = '' } = conditionOf(binding, 'Scheduled') ?? {};
  if (status !== 'False') return [];
  if (clusters.length === 0) {
    return [
      blocked('NoClusters', 'No cluster has joined.', 'Add one: `flotilla join NAME --cluster-kubeconfig FILE`.'),
    ];
  }
  if (reason === 'Unschedulable') {
    const advice =
      'Lower its replicas or requests, loosen the placement, or add room. It is tried again when room grows.';
    return [blocked(reason, shortfallOf(binding, message), advice)];
  }
  // What else is wrong with a cluster that the placement leaves out is beside the point.
  const all = verdicts.map(({ reasons = [] }) => reasons.join());
  const wanted = all.filter((one) => !one.includes('affinity constraint'));
  const causes = wanted.length > 0 ? wanted : ['affinity constraint'];
  const remedies = REMEDIES.filter(([pattern]) => causes.some((one) => pattern.test(one))).map(([, remedy]) => remedy);
  const advice = unknownClustersIn(termsOf(binding.spec.placement), clusters) ?? remedies.join(' ');
  return [blocked('NoClusterFit', `No cluster fits: ${message}`, advice || undefined)];
}

function moving(binding: Binding): Finding[] {
  const { reason = '', message, status } = conditionOf(binding, EVICTING) ?? {};
  if (!message) return [];
  const find = NEEDS_ATTENTION.includes(reason)
    ? blocked
    : status === 'True' || reason === 'RateLimited'
      ? progressing
      : healthy;
  return [find(reason, message, reason === 'MostClustersDown' ? "Check the control plane's own network." : undefined)];
}

/** With no requests, the binding of a workload at zero is like that of an object which has no replicas at all. */
function isScaledToZero(binding: Binding, { kind, delivered, works }: Facts): boolean {
  const countIn = (object: KubeObject | undefined) =>
    numberAt(object, ...(kind.scale?.specReplicas ?? ['spec', 'replicas']));
  const isOverridden = works.some((work) => !isTerminating(work) && countIn(manifestsOf(work)[0]));
  const hasReplicas = isDivisible(binding) || (!isComposite(binding) && countIn(delivered) === 0);
  return hasReplicas && !binding.spec.replicas && !isOverridden;
}

export function placementFindings(binding: Binding, facts: Facts): Finding[] {
  const ignored = binding.spec.placement && whyNotScheduled(binding);
  if (ignored && !binding.metadata.deletionTimestamp) {
    const [reason, advice] = binding.spec.suspension?.scheduling
      ? ['SchedulingSuspended', 'Unset it on the binding, or wait for whatever set it.']
      : ['OtherScheduler', 'Run that scheduler, or create the policy again without a schedulerName.'];
    return binding.spec.clusters
      ? [healthy(reason, `It is not scheduled here: ${ignored}.`)]
      : [blocked(reason, `It is not scheduled: ${ignored}.`, advice)];
  }
  if (awaitsDecision(binding)) return [awaiting('scheduler', 'place it', facts)];
  return [
    ...unplaced(binding, facts),
    ...moving(binding),
    ...(isScaledToZero(binding, facts)
      ? [healthy('ScaledToZero', 'It has 0 replicas, so nothing runs.', 'Give it some with `kubectl scale`.')]
      : []),
  ];
}
