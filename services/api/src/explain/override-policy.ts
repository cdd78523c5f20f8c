// The explanation of an override policy: what it changes, what it does not, and which clusters it targets.
import { unknownClustersIn } from '@flotilla/assess';
import { compareText } from '@flotilla/base/json';
import { matchesAffinity } from '@flotilla/kinds/cluster';
import { type OverridePolicy, rulesOf } from '@flotilla/kinds/override-policy';
import { keyOf, referenceTo } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from '../admin/context.ts';
import { type Assessor, openAssessor } from './assessor.ts';
import { policyExplanationSchema } from './explanation.ts';
import { bindingOf } from './inputs.ts';
import { changeSchema, changesIn } from './override-changes.ts';
import { overrideSelects, targets, verdictOnOverride } from './overrides.ts';
import { blocked, bySeverity, type Finding, healthy, notPropagated, progressing } from './findings.ts';
import {
  forInstance,
  kindFindings,
  MAX_HELD,
  MAX_LOST,
  mostSevere,
  type PolicyOverview,
  selectsNothing,
  type TemplateVerdict,
  worstOf,
} from './policy-findings.ts';
import { type Candidate, candidatesIn, mayRead, nearlySelected, worksCarrying } from './templates.ts';
import { describeUnknownClusters, templatesInWords } from './text/phrases.ts';
import { summaryOf } from './text/reasons.ts';

export const overrideExplanationSchema = Type.Object({
  ...policyExplanationSchema.properties,
  rules: Type.Array(Type.Object({ clusters: Type.Array(Type.String()), changes: Type.Array(changeSchema) })),
});

function verdictOn(
  { template }: Candidate,
  policy: OverridePolicy,
  assessor: Assessor,
  context: QueryContext,
): TemplateVerdict {
  const workload = referenceTo(template);
  const verdict = {
    workload,
    ...verdictOnOverride(policy, worksCarrying(template, context), context.clusters),
  };
  const binding = bindingOf(workload, context);
  // An override that cannot be applied has gone into no Work, and only the binding records it.
  const hasFailed = binding?.status?.failedOverrides?.includes(keyOf(policy.metadata));
  if (!binding || !(verdict.holds || hasFailed)) return verdict;
  const summary = summaryOf(assessor.assess(workload, binding), workload);
  return summary.state === 'Healthy' ? { ...verdict, state: summary.state } : { ...verdict, ...summary };
}

/** Picks them by their states alone, since a wide policy changes thousands. */
function mostSevereOf(changed: readonly Candidate[], assessor: Assessor, context: QueryContext): Candidate[] {
  const ranked = changed.map((candidate) => {
    const workload = referenceTo(candidate.template);
    const binding = bindingOf(workload, context);
    return { candidate, workload, state: binding && assessor.stateOf(workload, binding) };
  });
  return mostSevere(MAX_HELD, ranked).map(({ candidate }) => candidate);
}

function findingsOn(
  policy: OverridePolicy,
  { selected, held, templates, clusters }: PolicyOverview,
  context: QueryContext,
): Finding[] {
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

export async function explainOverride(
  policy: OverridePolicy,
  context: QueryContext,
): Promise<Static<typeof overrideExplanationSchema>> {
  const assessor = await openAssessor(context);
  const clusters = context.clusters.values().sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const candidates = candidatesIn(policy.metadata.namespace, context);
  const selected = candidates.filter((one) => overrideSelects(policy, one));
  const overridden = new Set(context.worksByOverride.get(keyOf(policy.metadata)));
  const changed = new Set(
    candidates.filter(({ template }) => worksCarrying(template, context).some((work) => overridden.has(work))),
  );
  const unchanged = selected.filter((one) => !changed.has(one) && mayRead(one, context));
  const verdictsOn = (some: readonly Candidate[]) => some.map((one) => verdictOn(one, policy, assessor, context));
  const overview = {
    policy: referenceTo(policy),
    selected: selected.length,
    held: changed.size,
    templates: [
      ...mostSevere(MAX_HELD, verdictsOn(mostSevereOf([...changed], assessor, context))),
      ...mostSevere(MAX_LOST, verdictsOn(unchanged)),
      ...nearlySelected(policy.spec.resourceSelectors ?? [], selected.length === 0, context),
    ],
    clusters: clusters.map((cluster) => {
      const eligible = targets(policy, cluster);
      return { name: cluster.metadata.name, eligible, verdict: eligible ? 'a rule targets it' : 'no rule targets it' };
    }),
  };
  const rules = rulesOf(policy).map(({ targetCluster = {}, overriders }) => ({
    clusters: clusters.filter((one) => matchesAffinity(one, targetCluster)).map(({ metadata }) => metadata.name),
    changes: changesIn(overriders, true),
  }));
  return { ...overview, ...bySeverity(findingsOn(policy, overview, context)), rules };
}
