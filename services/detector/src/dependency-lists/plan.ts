import { type Binding, type Dependency, distinctDependencies, ResourceBinding } from '@flotilla/kinds/binding';
import { type KubeObject, normalEvent, warningEvent } from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { dependenciesOf, isAllCurrent, withDependencies } from './list.ts';

/** `listed` is what the interpreter says that the template needs. */
export function planList(binding: Binding, template: KubeObject, listed: readonly Dependency[]): Effect[] {
  const { namespace } = binding.metadata;
  const dependencies = distinctDependencies([
    ...listed.map((one) => (one.namespace ? one : { ...one, namespace })),
    ...(isAllCurrent(binding) ? [] : dependenciesOf(binding)),
  ]);
  const foreign = dependencies.filter((one) => one.namespace !== namespace);
  const names = foreign.map(({ kind, namespace = '' }) => `a ${kind} in ${namespace}`).join(', ');
  return [
    put(ResourceBinding, binding, withDependencies(binding, dependencies)),
    foreign.length > 0
      ? warningEvent(template, 'GetDependenciesFailed', `Only its own namespace's objects follow it, and not ${names}`)
      : normalEvent(template, 'GetDependenciesSucceed', `Dependencies found: ${dependencies.length}`),
  ];
}
