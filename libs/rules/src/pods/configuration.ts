// The ConfigMaps and Secrets without which a workload's pods cannot start.
import { isList, isObject, valueAt } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, type ObjectType } from '@flotilla/kube';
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

/** An unknown kind may hold pod specs that are meant for elsewhere, so only the usual place counts for one. */
export const podSpecsOf = (object: KubeObject): unknown[] =>
  podSpecsIn(bundledRulesFor(object) ? object.spec : at(object, 'spec.template.spec'));

/** Such a workload is healthy whether or not its pods could start. */
export const startsPodsLater = (type: ObjectType): boolean =>
  ['CronJob.batch', 'AdvancedCronJob.apps.kruise.io'].includes(groupKindOf(type));

const startsNoPods = ({ spec, status }: KubeObject) =>
  at(spec, 'replicas') === 0 ||
  ['Succeeded', 'Failed'].includes(textAt(status, 'phase')) ||
  ['Complete', 'Succeeded', 'Failed'].some((type) => holds(status, type));

const SOURCES = (['ConfigMap', 'Secret'] as const).map((kind) => ({
  kind,
  paths: CONFIGURATION_PATHS[kind].map((path) => {
    const keys = path.split('.');
    return { keys: keys.slice(0, -1), field: keys.at(-1) ?? '' };
  }),
}));

export function requiredConfiguration(copy: KubeObject): ConfigurationReference[] {
  const { namespace } = copy.metadata;
  if (!namespace || startsNoPods(copy)) return [];
  const podSpecs = podSpecsOf(copy);
  return SOURCES.flatMap(({ kind, paths }) => {
    const names = new Set<string>();
    for (const { keys, field } of paths) {
      for (const source of valuesAt(podSpecs, keys)) {
        if (at(source, 'optional') !== true) names.add(textAt(source, field));
      }
    }
    return [...names].filter(Boolean).map((name) => ({ kind, namespace, name }));
  });
}
