import { keysOf, watch } from '@flotilla/controller';
import { type Binding, originOf } from '@flotilla/kinds/binding';
import { claimantOf, policyIdOf, policyKindOf } from '@flotilla/kinds/propagation-policy';
import { isTerminating, withoutFinalizer } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../caches.ts';

const holderOf = (binding: Binding) =>
  originOf(binding) === 'policy' && !isTerminating(binding) ? claimantOf(binding) : undefined;

/** Lets a deleted policy go once it holds nothing. It touches nothing else: releasing is part of matching afresh. */
export function policyFinalizersController({ policies, bindings }: Caches): StoreController {
  const leavingById = policies.index((policy) => (isTerminating(policy) ? [policyIdOf(policy)] : []));
  const bindingsByHolder = bindings.indexBySpec((binding) => [holderOf(binding)]);

  return {
    name: 'policies',
    for: watch(policies),
    watches: [watch(bindings).to(({ before }) => before && keysOf(leavingById.get(holderOf(before) ?? '')))],
    async reconcile(key, { commit }) {
      const policy = policies.get(key);
      if (!policy || !isTerminating(policy) || bindingsByHolder.has(policyIdOf(policy))) return;
      const kind = policyKindOf(policy.metadata);
      await commit([put(kind, policy, withoutFinalizer(policy, kind.finalizer))]);
    },
  };
}
