// The explanation of a propagation policy: what it holds, what it loses, and which clusters it may use.
import { type ReasonCode, unknownClustersIn } from '@flotilla/assess';
import { compareText } from '@flotilla/base/json';
import { type Cluster, describeTaint, matchesAffinity, untoleratedTaint } from '@flotilla/kinds/cluster';
import { claimantKeyOf, type Policy } from '@flotilla/kinds/propagation-policy';
import { rankOf } from '@flotilla/kinds/template';
import { identify, identityOf, keyOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import { type Assessor, openAssessor } from './assessor.ts';
import { matchOf } from './details.ts';
import type { PolicyExplanation } from './explanation.ts';
import { bindingOf } from './inputs.ts';
import { blocked, bySeverity, type Finding, healthy, notPropagated, progressing } from './findings.ts';
import {
  forInstance,
  heldVerdicts,
  kindFindings,
  MAX_LOST,
  type PolicyOverview,
  selectsNothing,
  type TemplateVerdict,
  worstOf,
} from './policy-findings.ts';
import { type Candidate, candidatesIn, mayRead, nearlySelected } from './templates.ts';
import { describeUnknownClusters, nameOf, templatesInWords } from './text/phrases.ts';
import { summaryOf } from './text/reasons.ts';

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

/** The reasons for which the detector holds a template back from the policy that is entitled to it. */
const HELD_BACK: readonly ReasonCode[] = ['PolicyNotReady', 'InterpreterFailed', 'LazyPolicy'];

async function lostVerdict(
  template: KubeObject,
  policy: Policy,
  assessor: Assessor,
  context: QueryContext,
): Promise<TemplateVerdict> {
  const match = await matchOf(template, context);
  const ours = match?.verdicts?.find((one) => identityOf(one.policy as ObjectReference) === identify(policy));
  const workload = referenceTo(template);
  const lost = { workload, holds: false };
  if (match?.obstacle) return { ...lost, reason: 'Excluded', message: match.obstacle };
  if (ours && !ours.chosen) {
    const holder = match?.policy ? nameOf(match.policy as ObjectReference) : 'nothing';
    return { ...lost, reason: ours.code ?? '', message: `${ours.reason ?? ''}: ${holder} holds it` };
  }
  const summary = summaryOf(assessor.assess(workload, bindingOf(workload, context)), workload);
  return HELD_BACK.includes(summary.reason)
    ? { ...lost, ...summary }
    : { ...lost, reason: 'NotYetApplied', message: 'the policy has not been applied to it' };
}

const PREEMPT = 'To take a template from another policy, name it, and set a higher priority and `preemption: Always`.';
/** What would win a template from its holder, by the reason for which it is lost. */
const HOW_TO_WIN: Readonly<Record<string, string>> = {
  AlreadyClaimed: PREEMPT,
  LowerPriority: PREEMPT,
  LessParticular: PREEMPT,
  Namespaced: 'No priority changes that. Edit the PropagationPolicy, or delete it.',
};

function holdsNothing(selected: number, other: TemplateVerdict | undefined): Finding {
  const { reason = 'NothingHeld' } = other ?? {};
  const message = `It selects ${templatesInWords(selected)}, and holds none.${forInstance(other)}`;
  return reason === 'NotYetApplied' ? progressing(reason, message) : notPropagated(reason, message, HOW_TO_WIN[reason]);
}

function findingsOn(policy: Policy, overview: PolicyOverview, context: QueryContext): Finding[] {
  const { selected, held, templates } = overview;
  const { resourceSelectors, placement, dependentOverrides = [] } = policy.spec;
  const missing = dependentOverrides
    .map((name) => keyOf({ namespace: policy.metadata.namespace, name }))
    .filter((key) => !context.overrides.get(key));
  const other = templates.find(({ holds }) => !holds);
  const unknown = describeUnknownClusters(
    unknownClustersIn([placement?.clusterAffinity, ...(placement?.clusterAffinities ?? [])], context.clusters.keys()),
  );
  // A policy that waits claims and preempts nothing, and the wait is all that there is to fix.
  const waits = missing.length > 0;
  return [
    ...kindFindings(resourceSelectors, context),
    waits &&
      blocked(
        'PolicyNotReady',
        `It waits for ${missing.join(', ')}.`,
        'Create them, or take them out of dependentOverrides.',
      ),
    selected === 0 && selectsNothing(other),
    selected > 0 && held === 0 && !waits && !other?.state && holdsNothing(selected, other),
    !overview.clusters.some(({ eligible }) => eligible) &&
      blocked('NoClusterFit', 'No cluster fits its placement.', unknown),
    ...worstOf(waits ? templates.filter(({ reason }) => reason !== 'PolicyNotReady') : templates),
    held > 0 && healthy('Holding', `It selects ${templatesInWords(selected)}, and holds ${held}.`, unknown),
  ].filter((finding) => typeof finding === 'object');
}

export async function explainPolicy(policy: Policy, context: QueryContext): Promise<PolicyExplanation> {
  const assessor = await openAssessor(context);
  const { resourceSelectors: selectors } = policy.spec;
  const selected = candidatesIn(policy.metadata.namespace, context).filter((one) => rankOf(selectors, one) > 0);
  const isHeld = ({ template }: Candidate) => claimantKeyOf(template) === keyOf(policy.metadata);
  const held = selected.filter(isHeld).map(({ template }) => {
    const workload = referenceTo(template);
    return { workload, binding: bindingOf(workload, context) };
  });
  const lost = selected.filter((one) => !isHeld(one) && mayRead(one, context)).slice(0, MAX_LOST);
  const clusters = context.clusters.values().sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const overview = {
    policy: referenceTo(policy),
    selected: selected.length,
    held: held.length,
    templates: [
      ...heldVerdicts(held, assessor),
      ...(await Promise.all(lost.map(({ template }) => lostVerdict(template, policy, assessor, context)))),
      ...nearlySelected(selectors, selected.length === 0, context),
    ],
    clusters: clusters.map((cluster) => verdictOnCluster(cluster, policy)),
  };
  return { ...overview, ...bySeverity(findingsOn(policy, overview, context)) };
}
