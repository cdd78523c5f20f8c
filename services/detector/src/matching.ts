// Which policy is entitled to a template.
import {
  compareText,
  groupKindOf,
  isTerminating,
  type KubeObject,
  matchesLabels,
  type Policy,
  policyIdOf,
  type ResourceSelector,
} from '@flotilla/model';

export interface Subject {
  readonly template: KubeObject;
  /** The apiVersions in which its kind is served. A selector may name any. */
  readonly apiVersions: readonly string[];
}

/** A selector's place in the index of policies. An empty namespace or name stands for any. */
export const slotOf = (selector: Omit<ResourceSelector, 'labelSelector'>): string =>
  `${groupKindOf(selector)}/${selector.namespace ?? ''}/${selector.name ?? ''}`;

/** The slots of every selector that could select this template. */
export function slotsCovering({ apiVersion, kind, metadata }: KubeObject): string[] {
  const slots = [metadata.namespace, ''].flatMap((namespace) =>
    [metadata.name, ''].map((name) => slotOf({ apiVersion, kind, namespace, name })),
  );
  return [...new Set(slots)];
}

/** How particular a selector is about the template: 3 by name, 2 by labels, 1 by kind alone, and 0 if it misses. */
function rankOf(selector: ResourceSelector, { template: { kind, metadata }, apiVersions }: Subject): number {
  if (selector.kind !== kind || !apiVersions.includes(selector.apiVersion)) return 0;
  if (selector.namespace && selector.namespace !== metadata.namespace) return 0;
  if (selector.name) return selector.name === metadata.name ? 3 : 0;
  if (selector.labelSelector) return matchesLabels(selector.labelSelector, metadata.labels) ? 2 : 0;
  return 1;
}

/** A namespaced policy outranks a cluster-wide one whatever their priorities. Negative when `a` comes first. */
const byPrecedence = (a: Policy, b: Policy) =>
  Number(b.metadata.namespace !== undefined) - Number(a.metadata.namespace !== undefined) ||
  (b.spec.priority ?? 0) - (a.spec.priority ?? 0);

export interface Contest {
  /** The policies that select the template, the best first. */
  readonly selecting: readonly Policy[];
  readonly holder?: Policy;
  readonly winner?: Policy;
}

/**
 * Who is to hold a template, given the id of the policy that does. It looks only at how things stand, so it does not
 * matter how they came to: a rival that now outranks the holder takes over, whichever of the two was edited.
 */
export function contestFor(subject: Subject, policies: readonly Policy[], holderId: string | undefined): Contest {
  const selecting = policies
    .filter((policy) => !isTerminating(policy))
    .map((policy) => ({ policy, rank: Math.max(...policy.spec.resourceSelectors.map((one) => rankOf(one, subject))) }))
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
  const mayTake = (rival: Policy) => !holder || (rival.spec.preemption === 'Always' && byPrecedence(rival, holder) < 0);
  return { selecting, holder, winner: selecting.find(mayTake) ?? holder };
}

/** Why one of the selecting policies has won or lost. */
export function reasonFor(policy: Policy, { selecting, holder, winner }: Contest): string {
  if (policy === winner) {
    return !holder ? 'it is the best match' : holder === winner ? 'it holds the template' : 'it preempts the holder';
  }
  if (!winner) return 'the template is being deleted';
  if (selecting.indexOf(policy) < selecting.indexOf(winner)) {
    return 'the template is already claimed, and it does not preempt the holder';
  }
  if (policy.kind !== winner.kind) return 'a PropagationPolicy comes before a ClusterPropagationPolicy';
  return byPrecedence(winner, policy) < 0
    ? 'it has a lower priority'
    : 'its selector is less particular, or its name sorts later';
}
