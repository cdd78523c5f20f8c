import { hasCode } from '@flotilla/base';
import { type Binding, distinctDependencies, kindBoundBy, ResourceBinding } from '@flotilla/kinds/binding';
import { templateIn } from '@flotilla/kinds/snapshot';
import { isTerminating, keyOf, type KubeObject, normalEvent, warningEvent } from '@flotilla/kube';
import { onRuleChange } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Controller, type Effect, type Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Registry } from '../registry.ts';
import { dependenciesOf, isAllCurrent, listTextOf, wantsDependencies, withDependencies } from './list.ts';

/** Notes on each binding with `propagateDeps` what its template needs, going by the template that it delivers. */
export function listDependencies(
  runtime: Runtime,
  ownership: Ownership,
  { snapshots }: Registry,
  interpreter: Interpreter,
): void {
  const bindings = runtime.cache.view(ResourceBinding);

  async function listFor(binding: Binding, template: KubeObject): Promise<Effect[]> {
    const { namespace } = binding.metadata;
    const listed = await interpreter.InterpretDependency(template);
    const dependencies = distinctDependencies([
      ...listed.map((one) => (one.namespace ? one : { ...one, namespace })),
      ...(isAllCurrent(binding) ? [] : dependenciesOf(binding)),
    ]);
    const foreign = dependencies.filter((one) => one.namespace !== namespace);
    const names = foreign.map(({ kind, namespace = '' }) => `a ${kind} in ${namespace}`).join(', ');
    return [
      put(ResourceBinding, binding, withDependencies(binding, dependencies)),
      foreign.length > 0
        ? warningEvent(
            template,
            'GetDependenciesFailed',
            `Only its own namespace's objects follow it, and not ${names}`,
          )
        : normalEvent(template, 'GetDependenciesSucceed', `Dependencies found: ${dependencies.length}`),
    ];
  }

  const controller = new Controller(runtime, ownership, {
    name: 'dependency-lists',
    keys: () => bindings.keys(),
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit, tell }) {
      const binding = bindings.get(key);
      if (!binding || isTerminating(binding)) return 'done';
      const template = wantsDependencies(binding) ? templateIn(snapshots.get(key), binding) : undefined;
      if (!template) {
        await commit([put(ResourceBinding, binding, withDependencies(binding, undefined))]);
        return 'done';
      }
      // If this fails the old list stays, and so nothing is removed.
      const effects = await listFor(binding, template).catch((error: unknown) => {
        if (hasCode(error, 'Invalid')) tell(warningEvent(template, 'GetDependenciesFailed', error.message));
        throw error;
      });
      await commit(effects);
      return 'done';
    },
  });

  bindings.onChange(({ key, before, after }) => {
    const isNews = before?.spec.propagateDeps !== after?.spec.propagateDeps || listTextOf(before) !== listTextOf(after);
    const hasCaughtUp = before && after?.spec.propagateDeps && !isAllCurrent(before) && isAllCurrent(after);
    if (isNews || hasCaughtUp) controller.enqueue(key);
  });
  onRuleChange(runtime.cache, (concerns) => {
    controller.enqueueAll(
      bindings
        .values()
        .filter(({ spec }) => spec.propagateDeps && concerns(spec.resource))
        .map(({ metadata }) => keyOf(metadata)),
    );
  });
  snapshots.onChange(({ key }) => {
    if (bindings.get(key)?.spec.propagateDeps) controller.enqueue(key);
  });
}
