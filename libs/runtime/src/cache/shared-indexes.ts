// Indexes that most services need. Those in one process keep one of each between them.
import { BINDING_KINDS } from '@flotilla/kinds/binding';
import { type Policy, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { selectorKeyOf, selectorKeysFor } from '@flotilla/kinds/template';
import { bindingKeyOf, Work } from '@flotilla/kinds/work';
import { identityOf, type KubeObject, referenceTo } from '@flotilla/kube';
import type { Cache } from './cache.ts';

export function oncePerCache<T>(make: (cache: Cache) => T): (cache: Cache) => T {
  const made = new WeakMap<Cache, T>();
  return (cache) => {
    const one = made.get(cache) ?? make(cache);
    made.set(cache, one);
    return one;
  };
}

/** By the binding's key. It has the Works, and as much of each, as the caller's own view asks for. */
export const indexWorksByBinding = oncePerCache((cache) =>
  cache.partialView(Work, { keys: () => false }).indexBySpec((work) => [bindingKeyOf(work)]),
);

/** By the template's identity. */
export const indexBindingsByTemplate = oncePerCache((cache) =>
  cache.view(...BINDING_KINDS).indexBySpec(({ spec }) => [identityOf(spec.resource)]),
);

/** Gives the policies that could select a template. */
export const indexPoliciesByTemplate = oncePerCache((cache) => {
  const bySelectorKey = cache.view(...POLICY_KINDS).index(({ spec }) => spec.resourceSelectors.map(selectorKeyOf));
  return (template: KubeObject): Policy[] => [
    ...new Set(selectorKeysFor(referenceTo(template)).flatMap((selectorKey) => bySelectorKey.get(selectorKey))),
  ];
});
