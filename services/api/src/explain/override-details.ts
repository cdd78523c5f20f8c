// What the override policies do to one template, and whether its Works show that yet.
import { nearMissOf } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { compareText, stringAt } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { ClusterOverridePolicy, OverridePolicy } from '@flotilla/kinds/override-policy';
import type { Subject } from '@flotilla/kinds/template';
import { clusterOf, type Work } from '@flotilla/kinds/work';
import { conditionOf, keyOf, referenceTo, uidOf } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import type { Explanation } from './explanation.ts';
import { isMadeWith, isUpToDateWith, overrideSelects, targets, verdictOnOverride, wentInto } from './overrides.ts';
import { candidatesIn, missAsVerdict } from './templates.ts';

const MAX_NEAR_MISSES = 5;

/** After a fault, during a wait, and in a rollout or its undoing, Works are meant to be of other overrides than the present ones. */
function followsOverrides(binding: Binding | undefined): boolean {
  const { phase = 'Complete', overridesUndone } = binding?.status?.rollout ?? {};
  return (
    phase === 'Complete' && !overridesUndone && !binding?.status?.waiting && !conditionOf(binding ?? {}, 'Rendered')
  );
}

/** The clusters whose Works have yet to be made again. An override's edit moves no generation that would tell. */
export function outdatedAmong(
  works: readonly Work[],
  subject: Subject,
  binding: Binding | undefined,
  { overrides, clusters }: QueryContext,
): string[] {
  if (!followsOverrides(binding)) return [];
  const policies = overrides.values();
  return works
    .filter((work) => {
      const cluster = clusters.get(clusterOf(work));
      return cluster && !isMadeWith(policies, subject, work, cluster);
    })
    .map(clusterOf);
}

/** A Namespace has no binding to say so, only an event, which holds while the policy that it is related to is not applied. */
export function namespaceRenderFault(
  subject: Subject,
  works: readonly Work[],
  context: QueryContext,
): string | undefined {
  const event = context.eventsByUid
    .get(uidOf(subject.template))
    .find((one) => stringAt(one, 'reason') === 'ApplyOverridePolicyFailed');
  const message = stringAt(event, 'message');
  const isUnapplied = (policy: OverridePolicy) =>
    context.clusters.values().some((cluster) => {
      const work = works.find((work) => clusterOf(work) === cluster.metadata.name);
      return work ? !isUpToDateWith(policy, work, cluster) : targets(policy, cluster);
    });
  // An event of version 0.1.0 is related to nothing, and so may be about any of them.
  const related = stringAt(event, 'related', 'name');
  const isToBlame = (policy: OverridePolicy) =>
    (related ?? policy.metadata.name) === policy.metadata.name &&
    overrideSelects(policy, subject) &&
    isUnapplied(policy);
  return message && context.overrides.values().some(isToBlame) ? `The manifest cannot be made ${message}` : undefined;
}

/** Those that select it, and then the near misses: what looks like a typo, or selects nothing at all. */
export function overridesFor(
  subject: Subject,
  works: readonly Work[],
  context: QueryContext,
): Explanation['overrides'] {
  const readable = context.overrides
    .values()
    .filter(({ metadata }) =>
      context.allows(actionOn('get', metadata.namespace ? OverridePolicy : ClusterOverridePolicy, metadata)),
    )
    .sort((a, b) => compareText(keyOf(a.metadata), keyOf(b.metadata)));
  const isInReach = ({ metadata: { namespace } }: OverridePolicy) =>
    !namespace || namespace === subject.template.metadata.namespace;
  const isInvolved = (policy: OverridePolicy) =>
    overrideSelects(policy, subject) || (isInReach(policy) && works.some((work) => wentInto(policy, work)));
  const close = readable.flatMap((policy) => {
    const miss = !isInvolved(policy) && nearMissOf(policy.spec.resourceSelectors ?? [], subject);
    return miss ? { policy, miss } : [];
  });
  const templates = close.some(({ miss }) => miss.distance > 1) ? candidatesIn(undefined, context) : [];
  return [
    ...readable
      .filter(isInvolved)
      .map((policy) => ({ policy: referenceTo(policy), ...verdictOnOverride(policy, works, context.clusters) })),
    ...close
      .filter(({ policy, miss }) => miss.distance === 1 || !templates.some((one) => overrideSelects(policy, one)))
      .sort((a, b) => a.miss.distance - b.miss.distance)
      .slice(0, MAX_NEAR_MISSES)
      .map(({ policy, miss }) => ({ policy: referenceTo(policy), ...missAsVerdict(miss) })),
  ];
}
