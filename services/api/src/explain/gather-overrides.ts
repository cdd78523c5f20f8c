// What the override policies do to one template, and whether its Works show that yet.
import { actionOn } from '@flotilla/auth';
import { compareText, stringAt } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { ClusterOverridePolicy, OverridePolicy } from '@flotilla/kinds/override-policy';
import { nearMissOf, type Subject } from '@flotilla/kinds/template';
import { clusterOf, type Work } from '@flotilla/kinds/work';
import { conditionOf, keyOf, referenceTo, uidOf } from '@flotilla/kube';
import type { Sources } from '../admin/sources.ts';
import type { Facts } from './facts.ts';
import { isMadeWith, isUpToDateWith, overrideSelects, targets, verdictOnOverride, wentInto } from './overrides.ts';
import { candidatesIn, missAsVerdict } from './templates.ts';
import { nameOf } from './words.ts';

const MOST_NEAR_MISSES = 5;

/** After a fault, and in a rollout or its undoing, Works are meant to be of other overrides than the present ones. */
function followsOverrides(binding: Binding | undefined): boolean {
  const { phase = 'Complete', overridesUndone } = binding?.status?.rollout ?? {};
  return phase === 'Complete' && !overridesUndone && !conditionOf(binding ?? {}, 'Rendered');
}

/** The clusters whose Works have yet to be made again. An override's edit moves no generation that would tell. */
export function outdatedAmong(
  works: readonly Work[],
  subject: Subject,
  binding: Binding | undefined,
  { overrides, clusters }: Sources,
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

/** A Namespace has no binding to say so, only an event, which stands while the policy that it names is not applied. */
export function namespaceRenderFault(subject: Subject, works: readonly Work[], sources: Sources): string | undefined {
  const event = sources.eventsByUid
    .get(uidOf(subject.template))
    .find((one) => stringAt(one, 'reason') === 'ApplyOverridePolicyFailed');
  const message = stringAt(event, 'message');
  const isUnapplied = (policy: OverridePolicy) =>
    sources.clusters.values().some((cluster) => {
      const work = works.find((one) => clusterOf(one) === cluster.metadata.name);
      return work ? !isUpToDateWith(policy, work, cluster) : targets(policy, cluster);
    });
  const isToBlame = (policy: OverridePolicy) =>
    message?.includes(`${nameOf(referenceTo(policy))}:`) && overrideSelects(policy, subject) && isUnapplied(policy);
  return message && sources.overrides.values().some(isToBlame) ? `The manifest cannot be made ${message}` : undefined;
}

/** Those that select it, and then the near misses: what looks like a slip, or selects nothing at all. */
export function overridesFor(subject: Subject, works: readonly Work[], sources: Sources): Facts['overrides'] {
  const readable = sources.overrides
    .values()
    .filter(({ metadata }) =>
      sources.allows(actionOn('get', metadata.namespace ? OverridePolicy : ClusterOverridePolicy, metadata)),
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
  const templates = close.some(({ miss }) => miss.remoteness > 1) ? candidatesIn(undefined, sources) : [];
  const clusters = sources.clusters.values();
  return [
    ...readable
      .filter(isInvolved)
      .map((policy) => ({ policy: referenceTo(policy), ...verdictOnOverride(policy, works, clusters) })),
    ...close
      .filter(({ policy, miss }) => miss.remoteness === 1 || !templates.some((one) => overrideSelects(policy, one)))
      .sort((a, b) => a.miss.remoteness - b.miss.remoteness)
      .slice(0, MOST_NEAR_MISSES)
      .map(({ policy, miss }) => ({ policy: referenceTo(policy), ...missAsVerdict(miss) })),
  ];
}
