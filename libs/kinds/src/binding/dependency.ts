import { describeFields, FlotillaError } from '@flotilla/base';
import { compareText, stringifyJson } from '@flotilla/base/json';
import { checkLabelSelector } from '@flotilla/kube';
import { checkEach, conform, list, struct } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { resourceSelectorSchema } from '../template/index.ts';

/** Objects that a workload needs: one by its name, or else all that have some labels. */
export type Dependency = Static<typeof resourceSelectorSchema>;

const schema = struct({}, { dependencies: list(resourceSelectorSchema) });

/** Checks a list of dependencies that comes from outside. */
export function dependenciesIn(untrusted: unknown): readonly Dependency[] {
  const { value, mistyped, invalid } = conform({ dependencies: untrusted }, schema);
  const { dependencies = [] } = value as Static<typeof schema>;
  const faults = [...mistyped, ...invalid];
  if (faults.length === 0) {
    faults.push(
      ...checkEach('dependencies', dependencies, function* (field, { apiVersion, kind, name, labelSelector }) {
        if (!apiVersion || !kind) yield { field, message: 'needs an apiVersion and a kind' };
        if (!name && !labelSelector) yield { field, message: 'needs a name or a labelSelector' };
        if (!name) yield* checkLabelSelector(`${field}.labelSelector`, labelSelector);
      }),
    );
  }
  if (faults.length > 0) throw new FlotillaError('Invalid', describeFields(faults));
  return dependencies;
}

/** Each once, in order of apiVersion, kind, namespace and name. */
export function distinctDependencies(dependencies: readonly Dependency[]): Dependency[] {
  const sortKey = ({ apiVersion, kind, namespace, name, labelSelector }: Dependency) =>
    [apiVersion, kind, namespace, name, labelSelector && stringifyJson(labelSelector)].join('\0');
  const byKey = new Map(dependencies.map((one) => [sortKey(one), one]));
  return [...byKey].sort(([a], [b]) => compareText(a, b)).map(([, one]) => one);
}
