// The ConfigMaps and Secrets without which a workload's pods cannot start.
import { isList, isObject, valueAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { bundledRulesFor } from '../bundled.ts';
import { holds } from '../shared/conditions.ts';
import { at, textAt } from '../shared/paths.ts';
import { CONFIGURATION_PATHS, valuesAt } from './dependencies.ts';

export interface ConfigurationReference {
  readonly kind: keyof typeof CONFIGURATION_PATHS;
  readonly namespace: string;
  readonly name: string;
}

function podSpecsIn(value: unknown): unknown[] {
  if (isList(valueAt(value, 'containers'))) return [value];
  return (isList(value) ? value : isObject(value) ? Object.values(value) : []).flatMap(podSpecsIn);
}

const startsNoPods = ({ spec, status }: KubeObject) =>
  at(spec, 'replicas') === 0 ||
  ['Succeeded', 'Failed'].includes(textAt(status, 'phase')) ||
  ['Complete', 'Succeeded', 'Failed'].some((type) => holds(status, type));

/** An unknown kind may hold pod specs that are meant for elsewhere, so only the usual place counts for one. */
export function requiredConfiguration(copy: KubeObject): ConfigurationReference[] {
  const { namespace } = copy.metadata;
  if (!namespace || startsNoPods(copy)) return [];
  const podSpecs = podSpecsIn(bundledRulesFor(copy) ? copy.spec : at(copy, 'spec.template.spec'));
  return (['ConfigMap', 'Secret'] as const).flatMap((kind) => {
    const names = CONFIGURATION_PATHS[kind].flatMap((path) => {
      const dot = path.lastIndexOf('.');
      return podSpecs
        .flatMap((podSpec) => valuesAt(podSpec, path.slice(0, dot)))
        .filter((source) => at(source, 'optional') !== true)
        .map((source) => textAt(source, path.slice(dot + 1)));
    });
    return [...new Set(names.filter(Boolean))].map((name) => ({ kind, namespace, name }));
  });
}
