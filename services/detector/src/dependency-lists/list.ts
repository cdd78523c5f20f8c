// The list of what a workload needs, as it is kept on its binding.
import { own, stringifyJson } from '@flotilla/base/json';
import { type Binding, dependenciesIn, type Dependency, destinationsOf } from '@flotilla/kinds/binding';
import { conditionOf, generationOf, isTerminating, withMarks, withoutMarks } from '@flotilla/kube';

const DEPENDENCIES = 'resourcebinding.karmada.io/dependencies';

export const wantsDependencies = (binding: Binding): boolean =>
  binding.spec.propagateDeps === true && binding.metadata.namespace !== undefined && !isTerminating(binding);

/** Whether no cluster still runs an earlier revision of the workload, which may need other objects. */
export function isAllCurrent(binding: Binding): boolean {
  const reports = binding.status?.aggregatedStatus ?? [];
  const applied = conditionOf(binding, 'FullyApplied');
  const isApplied = applied?.status === 'True' && applied.observedGeneration === generationOf(binding);
  return reports.length === 0 || (isApplied && reports.length === destinationsOf(binding).length);
}

export const listTextOf = (binding: Binding | undefined) => own(binding?.metadata.annotations, DEPENDENCIES);

export const withDependencies = (binding: Binding, dependencies: readonly Dependency[] | undefined): Binding =>
  dependencies
    ? withMarks(binding, { annotations: { [DEPENDENCIES]: stringifyJson(dependencies) } })
    : withoutMarks(binding, [DEPENDENCIES]);

/** Whoever may edit a binding can write this list, so it is never trusted to reach outside the binding's namespace. */
export function dependenciesOf(binding: Binding): Dependency[] {
  const { namespace } = binding.metadata;
  const text = wantsDependencies(binding) ? listTextOf(binding) : undefined;
  try {
    return text ? dependenciesIn(JSON.parse(text)).filter((dependency) => dependency.namespace === namespace) : [];
  } catch {
    return [];
  }
}
