import type { Component } from '@flotilla/kinds/binding';
import type { KubeObject } from '@flotilla/kube';
import { podRequirements } from '../pods/requirements.ts';
import type { Operations, Rules } from '../rule-set.ts';
import { at, setAt } from './paths.ts';

/** A number of replicas that a user has written, which may be anything. */
export function replicasAt(root: unknown, path: string): number | undefined {
  const count = at(root, path) ?? undefined;
  if (count === undefined) return undefined;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 0 && count < 2 ** 31) return count;
  throw new Error(`${path} must be a whole number from 0 to 2147483647`);
}

export const templatePodSpec = (object: unknown): unknown => at(object, 'spec.template.spec');

interface Replication {
  readonly path: string;
  /** What an absent count means. Without this it means 0, and is left absent. */
  readonly absent?: number;
  readonly podSpecOf?: (object: KubeObject) => unknown;
}

/** For a kind that runs a number of like pods. */
export const replicated = ({
  path,
  absent,
  podSpecOf = templatePodSpec,
}: Replication): Pick<Operations, 'InterpretReplica' | 'ReviseReplica'> => ({
  InterpretReplica: (object) => ({
    replicas: replicasAt(object, path) ?? absent ?? 0,
    requirements: podRequirements(podSpecOf(object)),
  }),
  ReviseReplica: (object, replicas) =>
    (at(object, path) ?? absent) === undefined ? object : setAt(object, path, replicas),
});

export const onePod = (podSpecOf: (object: KubeObject) => unknown): Rules => ({
  InterpretReplica: (object) => ({ replicas: 1, requirements: podRequirements(podSpecOf(object)) }),
});

/** One part of a workload, from something that has a pod `template`. */
export const componentOf = (name: string, replicas: number, part: unknown): Component => ({
  name,
  replicas,
  replicaRequirements: podRequirements(at(part, 'template.spec')),
});
