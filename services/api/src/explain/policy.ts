// The same story, from a policy's side.
import { compareText } from '@flotilla/base/json';
import { type Cluster, describeTaint, matchesAffinity, untoleratedTaint } from '@flotilla/kinds/cluster';
import { claimantKeyOf, type Policy } from '@flotilla/kinds/propagation-policy';
import { rankOf } from '@flotilla/kinds/template';
import { identify, keyOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import type { Sources } from '../admin/sources.ts';
import { notedStandingOf, standingOf } from '../admin/standing.ts';
import {
  blocked,
  type Finding,
  healthy,
  notPropagated,
  type PolicyExplanation,
  progressing,
  STATES,
  told,
} from './explanation.ts';
import { matchOf } from './gather.ts';
import { termsOf, unknownClustersIn } from './placement-findings.ts';
import { type Candidate, candidatesIn, kindFindings, mayRead, nearlySelected } from './templates.ts';
import { nameOf, templatesInWords } from './words.ts';

type Verdict = PolicyExplanation['templates'][number];

export const MOST = { held: 50, lost: 10 };

export const gravestFirst = (a: Verdict, b: Verdict): number =>
  STATES.indexOf(a.state ?? 'Healthy') - STATES.indexOf(b.state ?? 'Healthy') ||
  compareText(keyOf(a.workload), keyOf(b.workload));

const instanceOf = (other: Verdict | undefined) => (other ? ` For ${nameOf(other.workload)}, ${other.message}.` : '');

export const selectsNothing = (closest: Verdict | undefined): Finding =>
  notPropagated(
    closest?.reason ?? 'NothingSelected',
    `It selects nothing.${instanceOf(closest)}`,
    'Correct its resourceSelectors, or create what they name.',
  );

/** The trouble of the template that is worst off, if any has some. */
export function worstOf(templates: readonly Verdict[]): Finding[] {
  const [worst] = templates.toSorted(gravestFirst);
  if (!worst?.state || worst.state === 'Healthy') return [];
  const message = `${nameOf(worst.workload)}: ${worst.message.replace(/\.$/, '')}.`;
  return [{ state: worst.state, reason: worst.reason, message, advice: 'Explain that workload for more.' }];
}

function verdictOnCluster(
  cluster: Cluster,
  { spec: { placement = {} } }: Policy,
): PolicyExplanation['clusters'][number] {
  const { clusterAffinity = {}, clusterAffinities = [], clusterTolerations } = placement;
  const terms = clusterAffinities.flatMap((term) => [term, ...(term.overflowAffinities ?? [])]);
  const term = terms.find((one) => matchesAffinity(cluster, one));
  const taint = untoleratedTaint(cluster.spec.taints, clusterTolerations);
  const { name } = cluster.metadata;
  if (terms.length > 0 ? !term : !matchesAffinity(cluster, clusterAffinity)) {
    return { name, eligible: false, verdict: 'it does not match the cluster affinity' };
  }
  if (taint) return { name, eligible: false, verdict: `it has the untolerated taint ${describeTaint(taint)}` };
  return { name, eligible: true, verdict: term ? `it matches the affinity ${term.affinityName}` : 'it may be used' };
}

function heldVerdict(template: KubeObject, sources: Sources): Verdict {
  const [binding] = sources.bindingsByTemplate.get(identify(template));
  const standing =
    notedStandingOf(template) ??
    (binding ? standingOf(binding, sources) : progressing('InProgress', 'it is being bound'));
  return {
    workload: referenceTo(template),
    holds: true,
    state: standing.state,
    reason: standing.reason,
    message: standing.message,
  };
}

async function lostVerdict(template: KubeObject, policy: Policy, sources: Sources): Promise<Verdict> {
  const match = await matchOf(template, sources);
  const ours = match?.verdicts?.find((one) => keyOf(one.policy as ObjectReference) === keyOf(policy.metadata));
  const lost = { workload: referenceTo(template), holds: false };
  if (match?.obstacle) return { ...lost, reason: 'Excluded', message: match.obstacle };
  if (!ours || ours.chosen) {
    const {
      state,
      reason = 'NotYetApplied',
      message = 'the policy has not been applied to it',
    } = notedStandingOf(template) ?? {};
    return { ...lost, state, reason, message };
  }
  return {
    ...lost,
    reason: ours.code ?? '',
    message: `${ours.reason ?? ''}: ${match?.policy ? nameOf(match.policy as ObjectReference) : 'nothing'} holds it`,
  };
}

const PREEMPT = 'To take a template from another policy, name it, and set a higher priority and `preemption: Always`.';
/** What would win a template from its holder, by the reason for which it is lost. */
const REMEDIES: Readonly<Record<string, string>> = {
  AlreadyClaimed: PREEMPT,
  LowerPriority: PREEMPT,
  LessParticular: PREEMPT,
  Namespaced: 'No priority changes that. Edit the PropagationPolicy, or delete it.',
};

function holdsNothing(selected: number, other: Verdict | undefined): Finding {
  const { reason = 'NothingHeld' } = other ?? {};
  const message = `It selects ${templatesInWords(selected)}, and holds none.${instanceOf(other)}`;
  return reason === 'NotYetApplied' ? progressing(reason, message) : notPropagated(reason, message, REMEDIES[reason]);
}

function findingsOn(policy: Policy, story: Omit<PolicyExplanation, 'state' | 'findings'>, sources: Sources): Finding[] {
  const { selected, held, templates } = story;
  const { resourceSelectors, placement, dependentOverrides = [] } = policy.spec;
  const missing = dependentOverrides
    .map((name) => keyOf({ namespace: policy.metadata.namespace, name }))
    .filter((key) => !sources.overrides.get(key));
  const other = templates.find(({ holds }) => !holds);
  const unknown = unknownClustersIn(termsOf(placement), sources.clusters.values());
  // A policy that waits claims and preempts nothing, and the wait is all that there is to mend.
  const waits = missing.length > 0;
  return [
    ...kindFindings(resourceSelectors, sources),
    waits &&
      blocked(
        'PolicyNotReady',
        `It waits for ${missing.join(', ')}.`,
        'Create them, or take them out of dependentOverrides.',
      ),
    selected === 0 && selectsNothing(other),
    selected > 0 && held === 0 && !waits && !other?.state && holdsNothing(selected, other),
    !story.clusters.some(({ eligible }) => eligible) &&
      blocked('NoClusterFit', 'No cluster fits its placement.', unknown),
    ...worstOf(waits ? templates.filter(({ reason }) => reason !== 'PolicyNotReady') : templates),
    held > 0 && healthy('Holding', `It selects ${templatesInWords(selected)}, and holds ${held}.`, unknown),
  ].filter((finding) => typeof finding === 'object');
}

export async function explainPolicy(policy: Policy, sources: Sources): Promise<PolicyExplanation> {
  const { resourceSelectors: selectors } = policy.spec;
  const selected = candidatesIn(policy.metadata.namespace, sources).filter((one) => rankOf(selectors, one) > 0);
  const isHeld = ({ template }: Candidate) => claimantKeyOf(template) === keyOf(policy.metadata);
  const held = selected
    .filter(isHeld)
    .map(({ template }) => heldVerdict(template, sources))
    .sort(gravestFirst);
  const lost = selected.filter((one) => !isHeld(one) && mayRead(one, sources)).slice(0, MOST.lost);
  const clusters = sources.clusters.values().sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const story = {
    policy: referenceTo(policy),
    selected: selected.length,
    held: held.length,
    templates: [
      ...held.slice(0, MOST.held),
      ...(await Promise.all(lost.map(({ template }) => lostVerdict(template, policy, sources)))),
      ...nearlySelected(selectors, selected.length === 0, sources),
    ],
    clusters: clusters.map((cluster) => verdictOnCluster(cluster, policy)),
  };
  return { ...story, ...told(findingsOn(policy, story, sources)) };
}
