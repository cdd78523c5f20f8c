// The objects of a release, and what they are now.
import { digestOf } from '@flotilla/base';
import { compareText, own } from '@flotilla/base/json';
import { type Binding, isLeftBehind } from '@flotilla/kinds/binding';
import { type History, idOf, type Membership, type Revision } from '@flotilla/kinds/rollout-history';
import type { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { isTerminating, keyOf, uidOf } from '@flotilla/kube';
import { isJob } from '@flotilla/rules/status';
import type { Caches } from '../caches.ts';
import { statedCause } from '../rollouts/history.ts';
import { parentsOf, policyFor } from '../rollouts/policy.ts';
import { isNeededBy } from '../rollouts/needs.ts';
import { latestOf } from '../rollouts/revisions.ts';
import type { Objects } from './revisions.ts';

const MAX_NAMED = 3;

export interface Member extends Membership {
  /** Of its binding. */
  readonly key: string;
  readonly binding: Binding;
  readonly history: History;
  readonly latest: Revision;
}

export const membersOf = (policy: RolloutPolicy, caches: Caches): Member[] =>
  caches.historiesByRelease
    .get(keyOf(policy.metadata))
    .flatMap((history) => {
      const key = keyOf(history.metadata);
      const binding = caches.bindings.get(key);
      const isCurrent = binding && !isTerminating(binding) && caches.historyOf(binding) === history;
      return isCurrent && history.release?.uid === uidOf(policy)
        ? { ...history.release, key, binding, history, latest: latestOf(history.revisions) }
        : [];
    })
    .sort((a, b) => compareText(a.key, b.key));

/** Where a dependency is for another reason than the release: its own policy, or another workload. */
export function clustersOutside(policy: RolloutPolicy, binding: Binding, caches: Caches): string[] {
  // By name, since the cache may have a later version of the policy by now.
  const isInRelease = (parent: Binding) => {
    const its = policyFor(parent, caches)?.policy;
    return its !== undefined && keyOf(its.metadata) === keyOf(policy.metadata);
  };
  const others = parentsOf(binding, caches).filter((parent) => !isInRelease(parent));
  return isLeftBehind(binding)
    ? []
    : [binding, ...others].flatMap(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []);
}

/** A deleted object stays for as long as a workload names it, and a dependency only for that long. */
export function liveObjectsOf(members: readonly Member[]): Objects {
  const users = members.filter(({ binding, latest }) => !isLeftBehind(binding) && latest.template.needs?.length);
  const isWanted = ({ binding, isDependency, latest }: Member) =>
    !(isDependency ?? isLeftBehind(binding)) ||
    users.some(
      (user) => isNeededBy(user.latest, latest.template.value) && (!isDependency || user.binding.spec.propagateDeps),
    );
  return Object.fromEntries(members.filter(isWanted).map(({ key, latest }) => [key, idOf(latest)]));
}

/** What each Job would do, whichever run of it this is. */
export const jobsOf = (members: readonly Member[]): Objects =>
  Object.fromEntries(
    members.flatMap(({ key, latest: { template } }) =>
      isJob(template.value) ? [[key, digestOf(template.value.spec)]] : [],
    ),
  );

export const nameOf = ({ binding }: Member): string =>
  `${binding.spec.resource.kind.toLowerCase()}/${binding.spec.resource.name}`;

export function namesOf(members: readonly Member[], describe = nameOf): string[] {
  const more = members.length - MAX_NAMED;
  return more > 1 ? [...members.slice(0, MAX_NAMED).map(describe), `${more} more`] : members.map(describe);
}

export function describeChange(members: readonly Member[], before: Objects, after: Objects): string {
  const changed = members.filter(({ key }) => own(before, key) !== own(after, key));
  const stated = changed.flatMap(({ key, history, latest }) => {
    const old = history.revisions.find((one) => idOf(one) === own(before, key));
    return (own(after, key) && statedCause(latest.template.value, old?.template.value)) ?? [];
  });
  const verbOf = ({ key }: Member) => (!own(before, key) ? 'added' : own(after, key) ? 'changed' : 'deleted');
  const parts = ['changed', 'added', 'deleted'].flatMap((verb) => {
    const some = changed.filter((one) => verbOf(one) === verb);
    return some.length > 0 ? `${verb} ${namesOf(some).join(', ')}` : [];
  });
  return stated[0] ?? parts.join('; ');
}
