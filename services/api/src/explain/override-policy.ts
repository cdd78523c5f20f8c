// The story from an override policy's side.
import { compareText } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { type OverridePolicy, rulesOf } from '@flotilla/kinds/override-policy';
import { identify, referenceTo } from '@flotilla/kube';
import type { Sources } from '../admin/sources.ts';
import { standingOf } from '../admin/standing.ts';
import {
  blocked,
  type Finding,
  healthy,
  notPropagated,
  type PolicyExplanation,
  progressing,
  told,
} from './explanation.ts';
import { overrideSelects, targets, verdictOnOverride, wentInto } from './overrides.ts';
import { unknownClustersIn } from './placement-findings.ts';
import { gravestFirst, MOST, selectsNothing, worstOf } from './policy.ts';
import { type Candidate, candidatesIn, kindFindings, mayRead, nearlySelected, worksCarrying } from './templates.ts';
import { nameOf, templatesInWords } from './words.ts';

type Story = Omit<PolicyExplanation, 'state' | 'findings'>;

function verdictOn({ template }: Candidate, policy: OverridePolicy, clusters: readonly Cluster[], sources: Sources) {
  const verdict = {
    workload: referenceTo(template),
    ...verdictOnOverride(policy, worksCarrying(template, sources), clusters),
  };
  const [binding] = sources.bindingsByTemplate.get(identify(template));
  if (!binding) return verdict;
  const { state, reason, message } = standingOf(binding, sources);
  // An override that cannot be applied has gone into no Work, and only the binding tells of it.
  if (reason === 'RenderFailed' && message.includes(`${nameOf(referenceTo(policy))}:`)) {
    return { ...verdict, state, reason, message };
  }
  if (!verdict.holds) return verdict;
  return state === 'Healthy' ? { ...verdict, state } : { ...verdict, state, reason, message };
}

function findingsOn(
  policy: OverridePolicy,
  { selected, held, templates, clusters }: Story,
  sources: Sources,
): Finding[] {
  const other = templates.find(({ holds }) => !holds);
  const unknown = unknownClustersIn(
    rulesOf(policy).map(({ targetCluster }) => targetCluster),
    sources.clusters.values(),
  );
  const unapplied = other?.reason === 'NotYetApplied' ? progressing : notPropagated;
  return [
    ...kindFindings(policy.spec.resourceSelectors ?? [], sources),
    ...(clusters.some(({ eligible }) => eligible)
      ? []
      : [blocked('NoClusterTargeted', 'None of its rules changes anything on any cluster.', unknown)]),
    ...(selected + held === 0 ? [selectsNothing(other)] : []),
    ...worstOf(templates),
    ...(selected > 0 && held === 0
      ? [
          unapplied(
            other?.reason ?? 'NothingOverridden',
            `It selects ${templatesInWords(selected)}, and changes none.${other ? ` For ${nameOf(other.workload)}, ${other.message.replace(/\.$/, '')}.` : ''}`,
          ),
        ]
      : []),
    ...(held > 0
      ? [healthy('Overriding', `It selects ${templatesInWords(selected)}, and changes ${held}.`, unknown)]
      : []),
  ];
}

export function explainOverride(policy: OverridePolicy, sources: Sources): PolicyExplanation {
  const clusters = sources.clusters.values().sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const candidates = candidatesIn(policy.metadata.namespace, sources);
  const selected = candidates.filter((one) => overrideSelects(policy, one));
  const changed = new Set(
    candidates.filter(({ template }) => worksCarrying(template, sources).some((work) => wentInto(policy, work))),
  );
  const unchanged = selected.filter((one) => !changed.has(one) && mayRead(one, sources));
  const verdictsOn = (some: readonly Candidate[]) =>
    some.map((one) => verdictOn(one, policy, clusters, sources)).sort(gravestFirst);
  const story = {
    policy: referenceTo(policy),
    selected: selected.length,
    held: changed.size,
    templates: [
      ...verdictsOn([...changed]).slice(0, MOST.held),
      ...verdictsOn(unchanged).slice(0, MOST.lost),
      ...nearlySelected(policy.spec.resourceSelectors ?? [], selected.length === 0, sources),
    ],
    clusters: clusters.map((cluster) => {
      const eligible = targets(policy, cluster);
      return { name: cluster.metadata.name, eligible, verdict: eligible ? 'a rule targets it' : 'no rule targets it' };
    }),
  };
  return { ...story, ...told(findingsOn(policy, story, sources)) };
}
