import { type Binding, originOf } from '@flotilla/kinds/binding';
import { claimantOf, policyIdOf, policyKindOf } from '@flotilla/kinds/propagation-policy';
import { isTerminating, keyOf, withoutFinalizer } from '@flotilla/kube';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Registry } from './registry.ts';

const holderOf = (binding: Binding) =>
  originOf(binding) === 'policy' && !isTerminating(binding) ? claimantOf(binding) : undefined;

/** Lets a deleted policy go once it holds nothing. It touches nothing else: releasing is part of matching afresh. */
export function finishDeletedPolicies(runtime: Runtime, ownership: Ownership, { policies, bindings }: Registry): void {
  const leavingById = policies.index((policy) => (isTerminating(policy) ? [policyIdOf(policy)] : []));
  const bindingsByHolder = bindings.index((binding) => [holderOf(binding)]);

  const controller = new Controller(runtime, ownership, {
    name: 'policies',
    keys: () => policies.keys(),
    async reconcile(key, { commit }) {
      const policy = policies.get(key);
      if (!policy || !isTerminating(policy) || bindingsByHolder.has(policyIdOf(policy))) return 'done';
      const kind = policyKindOf(policy.metadata);
      await commit([put(kind, policy, withoutFinalizer(policy, kind.finalizer))]);
      return 'done';
    },
  });
  policies.onChange(({ key }) => controller.enqueue(key));
  bindings.onChange(({ before }) => {
    for (const { metadata } of leavingById.get((before && holderOf(before)) ?? '')) controller.enqueue(keyOf(metadata));
  });
}
