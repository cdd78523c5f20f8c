// The same story, from a policy's side.
import { actionOn } from '@flotilla/auth';
import {
  claimantKeyOf,
  compareText,
  conditionOf,
  describeTaint,
  identify,
  isTemplateKind,
  keyOf,
  type KubeObject,
  matchesAffinity,
  nearMissOf,
  type ObjectReference,
  type Policy,
  rankOf,
  referenceTo,
  untoleratedTaint,
  type Cluster,
  own,
  AWAITING_EDIT,
} from '@flotilla/model';
import type { Sources } from '../admin/sources.ts';
import { standingOf } from '../admin/standing.ts';
import { nameOf } from './claim-findings.ts';
import { blocked, type Finding, healthy, notPropagated, type PolicyExplanation, STATES, told } from './explanation.ts';
import { matchOf, missAsVerdict } from './gather.ts';
import { unknownClustersIn } from './placement-findings.ts';

type Verdict = PolicyExplanation['templates'][number];

const MOST = { held: 50, lost: 10, missed: 5 };

const counted = (count: number) => `${count} template${count === 1 ? '' : 's'}`;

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

function heldVerdict(template: KubeObject, { bindingsByTemplate }: Sources): Verdict {
  const [binding] = bindingsByTemplate.get(identify(template));
  const isLazy = own(template.metadata.annotations, AWAITING_EDIT) !== undefined;
  const standing =
    binding && !isLazy ? standingOf(binding) : blocked('LazyPolicy', 'the policy takes effect at its next edit');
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
    return { ...lost, reason: 'NotYetApplied', message: 'the policy has not been applied to it' };
  }
  return {
    ...lost,
    reason: ours.code ?? '',
    message: `${ours.reason ?? ''}: ${match?.policy ? nameOf(match.policy as ObjectReference) : 'nothing'} holds it`,
  };
}

function findingsOn(
  policy: Policy,
  story: Omit<PolicyExplanation, 'state' | 'findings'>,
  clusters: readonly Cluster[],
): Finding[] {
  const { selected, held, templates } = story;
  const [kinds, overrides] = ['KindsServed', 'OverridesPresent'].map((type) => conditionOf(policy, type));
  const [other, worst] = [templates.find(({ holds }) => !holds), templates.find(({ holds }) => holds)];
  const instance = other ? ` For ${nameOf(other.workload)}, ${other.message}.` : '';
  const unknown = unknownClustersIn(policy.spec.placement, clusters);
  return [
    kinds?.status === 'False' &&
      blocked('KindNotServed', `${kinds.message}.`, 'Correct the selector, or install the CRD.'),
    overrides?.status === 'False' &&
      blocked('PolicyNotReady', `${overrides.message}.`, 'Create them, or take them out of dependentOverrides.'),
    selected === 0 &&
      notPropagated(
        other?.reason ?? 'NothingSelected',
        `It selects nothing.${instance}`,
        'Correct its resourceSelectors, or create what they name.',
      ),
    selected > 0 &&
      held === 0 &&
      notPropagated(
        other?.reason ?? 'NothingHeld',
        `It selects ${counted(selected)}, and holds none.${instance}`,
        other?.reason === 'Excluded'
          ? undefined
          : 'To take a template from another policy, name it, and set a higher priority and `preemption: Always`.',
      ),
    !story.clusters.some(({ eligible }) => eligible) &&
      blocked('NoClusterFit', 'No cluster fits its placement.', unknown),
    worst?.state &&
      worst.state !== 'Healthy' && {
        state: worst.state,
        reason: worst.reason,
        message: `${nameOf(worst.workload)}: ${worst.message.replace(/\.$/, '')}.`,
        advice: 'Explain that workload for more.',
      },
    held > 0 && healthy('Holding', `It selects ${counted(selected)}, and holds ${held}.`, unknown),
  ].filter((finding) => typeof finding === 'object');
}

export async function explainPolicy(policy: Policy, sources: Sources): Promise<PolicyExplanation> {
  const { inventory, objectsOf, allows } = sources;
  const { resourceSelectors: selectors } = policy.spec;
  const catalog = inventory.catalog();
  const subjects = catalog.stored
    .filter(isTemplateKind)
    .flatMap((kind) =>
      objectsOf(kind).map((template) => ({ kind, template, apiVersions: catalog.apiVersionsOf(kind) })),
    );
  const mayRead = ({ kind, template }: (typeof subjects)[number]) => allows(actionOn('get', kind, template.metadata));
  const selected = subjects.filter((subject) => rankOf(selectors, subject) > 0);
  const isHeld = ({ template }: (typeof subjects)[number]) => claimantKeyOf(template) === keyOf(policy.metadata);
  const missed = subjects
    .flatMap((subject) => {
      const miss = nearMissOf(selectors, subject);
      return miss && (selected.length === 0 || miss.remoteness === 1) ? { subject, miss } : [];
    })
    .sort((a, b) => a.miss.remoteness - b.miss.remoteness)
    .filter(({ subject }) => mayRead(subject));

  const held = selected
    .filter(isHeld)
    .map(({ template }) => heldVerdict(template, sources))
    .sort(
      (a, b) =>
        STATES.indexOf(a.state ?? 'Healthy') - STATES.indexOf(b.state ?? 'Healthy') ||
        compareText(keyOf(a.workload), keyOf(b.workload)),
    );
  const lost = selected.filter((subject) => !isHeld(subject) && mayRead(subject)).slice(0, MOST.lost);
  const clusters = sources.clusters.values().sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const story = {
    policy: referenceTo(policy),
    selected: selected.length,
    held: held.length,
    templates: [
      ...held.slice(0, MOST.held),
      ...(await Promise.all(lost.map(({ template }) => lostVerdict(template, policy, sources)))),
      ...missed
        .slice(0, MOST.missed)
        .map(({ subject, miss }) => ({ workload: referenceTo(subject.template), ...missAsVerdict(miss) })),
    ],
    clusters: clusters.map((cluster) => verdictOnCluster(cluster, policy)),
  };
  return { ...story, ...told(findingsOn(policy, story, clusters)) };
}
