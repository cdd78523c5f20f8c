// The words for what keeps a binding from its clusters, or moves it off one.
import type { Misfit } from '@flotilla/assess';
import { describeQuotaLimits } from '@flotilla/kinds/binding';
import { overBy } from '@flotilla/kinds/quota';
import { describeUnknownClusters } from './phrases.ts';
import type { ReasonWith, Wording, Words } from './wording.ts';

const ADVICE_BY_MISFIT: readonly (readonly [Misfit, string])[] = [
  ['ClusterNotReady', 'A cluster is not Ready: `flotilla status` says why.'],
  [
    'TaintUntolerated',
    "Remove the taint (`flotilla uncordon`, for a cordon), or add to the policy's clusterTolerations.",
  ],
  ['ApiNotServed', 'Install the kind on the members: a ClusterPropagationPolicy can send them its CRD.'],
  ['NamespaceNotTaken', "Add the namespace to the agent's `--namespaces`, and give the agent rights there."],
  ['AffinityMismatch', "Compare the policy's clusterAffinity with `kubectl get clusters --show-labels`."],
  ['TopologyMissing', 'Give the clusters the region, zone, provider or label that the spread constraint names.'],
];

/** The scheduler's message has Karmada's words, which do not say what was asked for. */
function describeShortfall({ shortfall, message }: ReasonWith<'Unschedulable'>): string {
  if (!shortfall) return message;
  const { resourceRequest = {}, nodeClaim } = shortfall.requirements ?? {};
  const needs = [
    ...Object.entries(resourceRequest).map((pair) => pair.join(' ')),
    ...(nodeClaim ? ['a node that it selects and tolerates'] : []),
  ];
  const each = needs.length > 0 ? `, each with ${needs.join(' and ')}` : '';
  const quotas = shortfall.quotas ? ` ${describeQuotaLimits(shortfall.quotas)}` : '';
  return `It wants ${shortfall.replicas} replicas${each}, and its clusters have room for ${shortfall.available} more.${quotas}`;
}

const MEANWHILE = {
  Placement: 'It is not placed.',
  Growth: 'It keeps the size that it has.',
  Edit: 'Its copies keep the template as it was before the edit.',
};

function describeQuota({ excess, refused }: ReasonWith<'QuotaExceeded'>): Words {
  const { quota, resource, needed, used, limit } = excess;
  const over = overBy(excess);
  return {
    summary: `it would exceed quota ${quota} by ${over} ${resource}`,
    message: `It would exceed FederatedResourceQuota ${quota} by ${over} ${resource}: it needs ${needed} more, and ${used} of ${limit} are in use. ${MEANWHILE[refused]}`,
    advice: 'Ask for less, free some in the namespace, or have the quota raised. It goes ahead once there is room.',
  };
}

const notScheduled =
  (advice: string) =>
  ({ state, why }: ReasonWith<'SchedulingSuspended' | 'OtherScheduler'>): Words =>
    state === 'Healthy'
      ? { summary: why, message: `It is not scheduled here: ${why}.` }
      : { summary: why, message: `It is not scheduled: ${why}.`, advice };

const verbatim = ({ message }: { readonly message: string }): Words => ({ summary: message, message });

export const PLACEMENT_WORDING = {
  SchedulingSuspended: notScheduled('Unset it on the binding, or wait for whatever set it.'),
  OtherScheduler: notScheduled('Run that scheduler, or create the policy again without a schedulerName.'),
  NoClusters: ({ message }) => ({
    summary: message,
    message: 'No cluster has joined.',
    advice: 'Add one: `flotilla join NAME --cluster-kubeconfig FILE`.',
  }),
  NoClusterFit: ({ message, unknown, misfits }) => {
    const advice = ADVICE_BY_MISFIT.flatMap(([misfit, remedy]) => (misfits.includes(misfit) ? remedy : []));
    return {
      summary: message,
      message: `No cluster fits: ${message}`,
      advice: describeUnknownClusters(unknown) ?? (advice.join(' ') || undefined),
    };
  },
  Unschedulable: (reason) => ({
    ...verbatim({ message: describeShortfall(reason) }),
    advice: 'Lower its replicas or requests, loosen the placement, or add room. It is tried again when room grows.',
  }),
  QuotaExceeded: describeQuota,
  ScaledToZero: () => ({
    summary: 'it has no replicas',
    message: 'It has 0 replicas, so nothing runs.',
    advice: 'Give it some with `kubectl scale`.',
  }),
  Evicting: verbatim,
  Tolerated: verbatim,
  AwaitingFailback: verbatim,
  RateLimited: verbatim,
  MostClustersDown: (reason) => ({ ...verbatim(reason), advice: "Check the control plane's own network." }),
  ClusterRecovering: verbatim,
  AwaitingReplacement: verbatim,
  AwaitingRemoval: verbatim,
  AwaitingJob: verbatim,
  NoReplacement: verbatim,
  StateUnavailable: verbatim,
  DeletionSuppressed: verbatim,
} satisfies Partial<Wording>;
