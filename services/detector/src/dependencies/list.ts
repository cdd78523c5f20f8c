// The list of what a workload needs, as it is kept on its binding.
import {
  type Binding,
  type Dependency,
  dependenciesIn,
  isTerminating,
  own,
  stringifyJson,
  withMarks,
  withoutMarks,
} from '@flotilla/model';

const DEPENDENCIES = 'resourcebinding.karmada.io/dependencies';

export const wantsDependencies = (binding: Binding): boolean =>
  binding.spec.propagateDeps === true && binding.metadata.namespace !== undefined && !isTerminating(binding);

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
