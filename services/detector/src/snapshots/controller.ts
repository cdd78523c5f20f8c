import { changed, keysOf, watch } from '@flotilla/controller';
import { type Binding, originOf } from '@flotilla/kinds/binding';
import { contentOf } from '@flotilla/kinds/template';
import { identify, identityOf } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { planSnapshot } from './plan.ts';

const isSubmitted = (binding: Binding) => originOf(binding) === 'submitted';

/** Keeps the snapshots that no claim does: a submitted binding's follows its template, and a deleted binding's goes. */
export function snapshotsController(caches: Caches): StoreController {
  const { templates, bindings, snapshots } = caches;
  const submitted = bindings.indexBySpec((binding) =>
    isSubmitted(binding) ? [identityOf(binding.spec.resource)] : [],
  );

  return {
    name: 'snapshots',
    for: watch(bindings).when(({ after }) => !after || isSubmitted(after)),
    // A list may find one whose binding came and went unseen.
    owns: [watch(snapshots).when(({ listed }) => listed)],
    watches: [
      watch(templates.all)
        .when(({ object }) => submitted.has(identify(object)))
        .when(changed(contentOf))
        .to(({ object }) => keysOf(submitted.get(identify(object)))),
    ],
    reconcile: (key, { commit }) => commit(planSnapshot(key, caches)),
  };
}
