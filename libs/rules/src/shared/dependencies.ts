import { distinctDependencies } from '@flotilla/kinds/binding';
import type { KubeObject } from '@flotilla/kube';
import { dependenciesNamedIn, type NamePaths, podDependencies } from '../pods/dependencies.ts';
import type { Rules } from '../rule-set.ts';
import { templatePodSpec } from './replicas.ts';

/** What the pods need, and what the object itself names at these paths. */
export const needing = (podSpecsOf: (object: KubeObject) => readonly unknown[], paths: NamePaths = {}) =>
  ({
    InterpretDependency(object) {
      const { namespace = 'default' } = object.metadata;
      return distinctDependencies([
        ...podSpecsOf(object).flatMap((podSpec) => podDependencies(podSpec, namespace)),
        ...dependenciesNamedIn(object, paths, namespace),
      ]);
    },
  }) satisfies Rules;

export const needingNamed = (paths: NamePaths) => needing(() => [], paths);

export const templateDependencies = needing((object) => [templatePodSpec(object)]);
