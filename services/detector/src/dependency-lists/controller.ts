import { hasCode } from '@flotilla/base';
import { type Change, changed, keysOf, watch } from '@flotilla/controller';
import { type Binding, kindBoundBy, ResourceBinding } from '@flotilla/kinds/binding';
import { templateIn } from '@flotilla/kinds/snapshot';
import { isTerminating, warningEvent } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { isAllCurrent, listTextOf, wantsDependencies, withDependencies } from './list.ts';
import { planList } from './plan.ts';

const listChanged = changed((binding: Binding) => [binding.spec.propagateDeps, listTextOf(binding)]);

const hasCaughtUp = ({ before, after }: Change<Binding>) =>
  before !== undefined && after?.spec.propagateDeps === true && !isAllCurrent(before) && isAllCurrent(after);

/** Notes on each binding with `propagateDeps` what its template needs, going by the template that it delivers. */
export function dependencyListsController(caches: Caches, interpreter: Interpreter): StoreController {
  const { namespacedBindings: bindings, snapshots, ruleChanges } = caches;

  return {
    name: 'dependency-lists',
    for: watch(bindings)
      .when(({ object }) => wantsDependencies(object) || listTextOf(object) !== undefined)
      .when((change) => listChanged(change) || hasCaughtUp(change)),
    watches: [
      watch(snapshots).when(({ key }) => bindings.get(key)?.spec.propagateDeps === true),
      watch(ruleChanges).toAll(({ concerns }) =>
        keysOf(bindings.values().filter(({ spec }) => spec.propagateDeps && concerns(spec.resource))),
      ),
    ],
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit, recordEvent }) {
      const binding = bindings.get(key);
      if (!binding || isTerminating(binding)) return;
      const template = wantsDependencies(binding) ? templateIn(snapshots.get(key), binding) : undefined;
      if (!template) return commit([put(ResourceBinding, binding, withDependencies(binding, undefined))]);
      // If this fails the old list stays, and so nothing is removed.
      const listed = await interpreter.InterpretDependency(template).catch((error: unknown) => {
        if (hasCode(error, 'Invalid')) recordEvent(warningEvent(template, 'GetDependenciesFailed', error.message));
        throw error;
      });
      return commit(planList(binding, template, listed));
    },
  };
}
