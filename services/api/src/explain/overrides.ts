// What override policies have to do with a template and its copies.
import { jsonEqual, unlessEmpty } from '@flotilla/base/json';
import type { Lister } from '@flotilla/controller';
import { type Cluster, matchesAffinity } from '@flotilla/kinds/cluster';
import { type OverridePolicy, type OverrideRule, rulesOf } from '@flotilla/kinds/override-policy';
import { rankOf, type Subject } from '@flotilla/kinds/template';
import { appliedOverridesOf, type AppliedRule, clusterOf, manifestsOf, type Work } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import { listed } from './text/phrases.ts';

/** One with no selectors takes all that is in its reach. */
export function overrideSelects({ metadata: { namespace }, spec }: OverridePolicy, subject: Subject): boolean {
  const selectors = unlessEmpty(spec.resourceSelectors);
  return selectors ? rankOf(selectors, subject) > 0 : !namespace || namespace === subject.template.metadata.namespace;
}

const rulesFor = (policy: OverridePolicy, cluster: Cluster): OverrideRule[] =>
  rulesOf(policy).filter(
    ({ targetCluster = {}, overriders }) => matchesAffinity(cluster, targetCluster) && unlessEmpty(overriders),
  );

export const targets = (policy: OverridePolicy, cluster: Cluster): boolean => rulesFor(policy, cluster).length > 0;

function recordedRules({ metadata: { namespace, name } }: OverridePolicy, work: Work): AppliedRule[] {
  const { namespaced, clusterWide } = appliedOverridesOf(work);
  return (namespace ? namespaced : clusterWide).filter(({ policyName }) => policyName === name);
}

/** The Work must be of a template in the policy's reach, since it records only names. */
export const wentInto = (policy: OverridePolicy, work: Work): boolean => recordedRules(policy, work).length > 0;

/** Whether the Work was made with the rules that the policy now has for the cluster. */
export const isUpToDateWith = (policy: OverridePolicy, work: Work, cluster: Cluster): boolean =>
  jsonEqual(
    recordedRules(policy, work).map(({ overriders }) => overriders),
    rulesFor(policy, cluster).map(({ overriders }) => overriders),
  );

/** Whether the Work records just the rules that these policies, which are all that there are, now have for it. */
export function isMadeWith(
  policies: readonly OverridePolicy[],
  subject: Subject,
  work: Work,
  cluster: Cluster,
): boolean {
  const { clusterWide, namespaced } = appliedOverridesOf(work);
  const { namespace } = subject.template.metadata;
  const recorded = new Set([
    ...clusterWide.map(({ policyName }) => policyName),
    ...namespaced.map(({ policyName }) => keyOf({ namespace, name: policyName })),
  ]);
  // A namespaced policy selects by the labels that cluster-wide ones leave. Where that is in doubt, the record is believed.
  const relabelled = clusterWide.length > 0 ? manifestsOf(work).map((template) => ({ ...subject, template })) : [];
  const due = policies.filter((policy) => {
    const forms = policy.metadata.namespace ? [subject, ...relabelled] : [subject];
    const selects = (form: Subject) => overrideSelects(policy, form);
    return recorded.has(keyOf(policy.metadata)) ? forms.some(selects) : forms.every(selects);
  });
  const keys = new Set(due.map(({ metadata }) => keyOf(metadata)));
  return [...recorded].every((key) => keys.has(key)) && due.every((policy) => isUpToDateWith(policy, work, cluster));
}

/** For a policy that selects the template which these Works carry, or has gone into one of them. */
export function verdictOnOverride(
  policy: OverridePolicy,
  works: readonly Work[],
  clusters: Pick<Lister<Cluster>, 'get'>,
) {
  const where = (someWorks: readonly Work[]) => listed(someWorks.map(clusterOf).sort());
  const overriddenWorks = works.filter((work) => wentInto(policy, work));
  if (overriddenWorks.length > 0) {
    return { holds: true, reason: 'Applied', message: `it applies on ${where(overriddenWorks)}` };
  }
  const unapplied = (reason: string, message: string) => ({ holds: false, reason, message });
  if (works.length === 0) return unapplied('NoCopy', 'it selects the object, which has no copy on any cluster');
  const awaitingWorks = works.filter((work) => {
    const cluster = clusters.get(clusterOf(work));
    return cluster && targets(policy, cluster);
  });
  return awaitingWorks.length > 0
    ? unapplied(
        'NotYetApplied',
        `it selects the object, and has not gone into the manifest for ${where(awaitingWorks)}`,
      )
    : unapplied('WrongCluster', `it selects the object, but none of its rules targets ${where(works)}`);
}
