// Which policy is entitled to a template.
import { compareText } from '@flotilla/base/json';
import { type Policy, policyIdOf } from '@flotilla/kinds/propagation-policy';
import { rankOf, type Subject } from '@flotilla/kinds/template';
import { isTerminating } from '@flotilla/kube';

/** A namespaced policy outranks a cluster-wide one whatever their priorities. Negative when `a` comes first. */
const byPrecedence = (a: Policy, b: Policy) =>
  Number(b.metadata.namespace !== undefined) - Number(a.metadata.namespace !== undefined) ||
  (b.spec.priority ?? 0) - (a.spec.priority ?? 0);

export interface PolicyChoice {
  /** The policies that select the template, the best first. */
  readonly selecting: readonly Policy[];
  readonly holder?: Policy;
  readonly winner?: Policy;
}

/**
 * Who is to hold a template, given the id of the policy that does. It looks only at how things stand, so it does not
 * matter how they came to: a rival that now outranks the holder takes over, whichever of the two was edited, as
 * soon as it is ready to.
 */
export function choosePolicy(
  subject: Subject,
  policies: readonly Policy[],
  holderId: string | undefined,
  isReady: (policy: Policy) => boolean = () => true,
): PolicyChoice {
  const selecting = policies
    .filter((policy) => !isTerminating(policy))
    .map((policy) => ({ policy, rank: rankOf(policy.spec.resourceSelectors, subject) }))
    .filter(({ rank }) => rank > 0)
    .sort(
      (a, b) =>
        byPrecedence(a.policy, b.policy) ||
        b.rank - a.rank ||
        compareText(a.policy.metadata.name, b.policy.metadata.name),
    )
    .map(({ policy }) => policy);

  const holder = selecting.find((policy) => policyIdOf(policy) === holderId);
  if (isTerminating(subject.template)) return { selecting, holder, winner: holder };
  const mayTake = (rival: Policy) =>
    !holder || (rival.spec.preemption === 'Always' && byPrecedence(rival, holder) < 0 && isReady(rival));
  return { selecting, holder, winner: selecting.find(mayTake) ?? holder };
}

/** Why one of the selecting policies has won or lost. */
export function verdictOn(
  policy: Policy,
  { selecting, holder, winner }: PolicyChoice,
): { code: string; reason: string } {
  if (policy === winner) {
    const reason = !holder
      ? 'it is the best match'
      : holder === winner
        ? 'it holds the template'
        : 'it preempts the holder';
    return { code: 'Chosen', reason };
  }
  if (!winner) return { code: 'Terminating', reason: 'the template is being deleted' };
  if (selecting.indexOf(policy) < selecting.indexOf(winner)) {
    return { code: 'AlreadyClaimed', reason: 'the template is already claimed, and it does not preempt the holder' };
  }
  if (policy.kind !== winner.kind) {
    return { code: 'Namespaced', reason: 'a PropagationPolicy comes before a ClusterPropagationPolicy' };
  }
  return byPrecedence(winner, policy) < 0
    ? { code: 'LowerPriority', reason: 'it has a lower priority' }
    : { code: 'LessParticular', reason: 'its selector is less particular, or its name sorts later' };
}
