import { jsonEqual } from '@flotilla/base/json';
import { changed, createdOrDeleted, keysOf, versionsIn, watch } from '@flotilla/controller';
import { kindBoundBy, ResourceBinding } from '@flotilla/kinds/binding';
import { bindingKeyOf, type Work } from '@flotilla/kinds/work';
import { isTerminating, parseKey } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { extraChargeOf, mayDifferFromTemplate } from './plan.ts';

/** A Work is marked with its binding's generation, so this stands for a change to the binding too. */
const renderedAgain = changed((work: Work) => [
  work.metadata.generation,
  work.metadata.annotations,
  isTerminating(work),
]);

/** In a namespace with a quota, records on each binding what its Works need beyond its shares. */
export function extraChargesController(caches: Caches, interpreter: Interpreter): StoreController {
  const { bindings, works, worksByBinding, quotaUse, enforceQuotas } = caches;
  const isCharged = (key = '') => enforceQuotas && quotaUse.hasQuota(parseKey(key).namespace);
  const withExtra = bindings.index(({ status }) => (status?.extraCharge ? [''] : []));
  const inNamespacesWithQuotas = () =>
    quotaUse.quotas.values().flatMap(({ metadata }) => quotaUse.bindingsIn(metadata.namespace));

  return {
    name: 'extra-charges',
    watches: [
      watch(works)
        .when((change) => quotaUse.quotas.size > 0 && isCharged(bindingKeyOf(change.object)))
        .when((change) => renderedAgain(change) && versionsIn(change).some(mayDifferFromTemplate))
        .to(({ object }) => bindingKeyOf(object)),
      watch(quotaUse.quotas)
        .when(createdOrDeleted)
        .toAll(({ object }) => keysOf(quotaUse.bindingsIn(object.metadata.namespace))),
    ],
    keys: () => keysOf([...inNamespacesWithQuotas(), ...withExtra.get('')]),
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit }) {
      const binding = bindings.get(key);
      if (!binding) return;
      const extraCharge = isCharged(key)
        ? await extraChargeOf(interpreter, binding, worksByBinding.get(key))
        : undefined;
      if (jsonEqual(extraCharge, binding.status?.extraCharge)) return;
      await commit([put(ResourceBinding, binding, { ...binding, status: { ...binding.status, extraCharge } })]);
    },
  };
}
