// The explanation of an override policy: what it changes, what it does not, and which clusters it targets.
import { unknownClustersIn } from '@flotilla/assess';
import { compareText } from '@flotilla/base/json';
import { type OverridePolicy, rulesOf } from '@flotilla/kinds/override-policy';
import { keyOf, referenceTo } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import { type Assessor, openAssessor } from './assessor.ts';
import type { PolicyExplanation } from './explanation.ts';
import { bindingOf } from './inputs.ts';
import { overrideSelects, targets, verdictOnOverride, wentInto } from './overrides.ts';
import {
  blocked,
  forInstance,
  gravestFirst,
  healthy,
  kindFindings,
  MAX_HELD,
  MAX_LOST,
  notPropagated,
  type PolicyFinding,
  type PolicyOverview,
  progressing,
  selectsNothing,
  type TemplateVerdict,
  withFindings,
  worstOf,
} from './policy-findings.ts';
import { type Candidate, candidatesIn, mayRead, nearlySelected, worksCarrying } from './templates.ts';
import { describeUnknownClusters, templatesInWords } from './text/phrases.ts';
import { summaryOf } from './text/reasons.ts';

function verdictOn(
  { template }: Candidate,
  policy: OverridePolicy,
  assessor: Assessor,
  context: QueryContext,
): TemplateVerdict {
  const workload = referenceTo(template);
  const verdict = {
    workload,
    ...verdictOnOverride(policy, worksCarrying(template, context), context.clusters.values()),
  };
  const binding = bindingOf(workload, context);
  // An override that cannot be applied has gone into no Work, and only the binding records it.
  const hasFailed = binding?.status?.failedOverrides?.includes(keyOf(policy.metadata));
  if (!binding || !(verdict.holds || hasFailed)) return verdict;
  const summary = summaryOf(assessor.assess(workload, binding), workload);
  return summary.state === 'Healthy' ? { ...verdict, state: summary.state } : { ...verdict, ...summary };
}

/** Picks them by their states alone, since a wide policy changes thousands. */
function gravestOf(changed: readonly Candidate[], assessor: Assessor, context: QueryContext): Candidate[] {
  return changed
    .map((candidate) => {
      const workload = referenceTo(candidate.template);
      const binding = bindingOf(workload, context);
      return { candidate, workload, state: binding && assessor.stateOf(workload, binding) };
    })
    .sort(gravestFirst)
    .slice(0, MAX_HELD)
    .map(({ candidate }) => candidate);
}

function findingsOn(
  policy: OverridePolicy,
  { selected, held, templates, clusters }: PolicyOverview,
  context: QueryContext,
): PolicyFinding[] {
  const other = templates.find(({ holds }) => !holds);
  const unknown = describeUnknownClusters(
    unknownClustersIn(
      rulesOf(policy).map(({ targetCluster }) => targetCluster),
      context.clusters.keys(),
    ),
  );
  const unapplied = other?.reason === 'NotYetApplied' ? progressing : notPropagated;
  return [
    ...kindFindings(policy.spec.resourceSelectors ?? [], context),
    ...(clusters.some(({ eligible }) => eligible)
      ? []
      : [blocked('NoClusterTargeted', 'None of its rules changes anything on any cluster.', unknown)]),
    ...(selected + held === 0 ? [selectsNothing(other)] : []),
    ...worstOf(templates),
    ...(selected > 0 && held === 0
      ? [
          unapplied(
            other?.reason ?? 'NothingOverridden',
            `It selects ${templatesInWords(selected)}, and changes none.${forInstance(other)}`,
          ),
        ]
      : []),
    ...(held > 0
      ? [healthy('Overriding', `It selects ${templatesInWords(selected)}, and changes ${held}.`, unknown)]
      : []),
  ];
}

export async function explainOverride(policy: OverridePolicy, context: QueryContext): Promise<PolicyExplanation> {
  const assessor = await openAssessor(context);
  const clusters = context.clusters.values().sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const candidates = candidatesIn(policy.metadata.namespace, context);
  const selected = candidates.filter((one) => overrideSelects(policy, one));
  const changed = new Set(
    candidates.filter(({ template }) => worksCarrying(template, context).some((work) => wentInto(policy, work))),
  );
  const unchanged = selected.filter((one) => !changed.has(one) && mayRead(one, context));
  const verdictsOn = (some: readonly Candidate[]) =>
    some.map((one) => verdictOn(one, policy, assessor, context)).sort(gravestFirst);
  const overview = {
    policy: referenceTo(policy),
    selected: selected.length,
    held: changed.size,
    templates: [
      ...verdictsOn(gravestOf([...changed], assessor, context)),
      ...verdictsOn(unchanged).slice(0, MAX_LOST),
      ...nearlySelected(policy.spec.resourceSelectors ?? [], selected.length === 0, context),
    ],
    clusters: clusters.map((cluster) => {
      const eligible = targets(policy, cluster);
      return { name: cluster.metadata.name, eligible, verdict: eligible ? 'a rule targets it' : 'no rule targets it' };
    }),
  };
  return withFindings(overview, findingsOn(policy, overview, context));
}
