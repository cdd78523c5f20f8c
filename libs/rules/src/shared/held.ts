// Replicas that an update leaves on their old revision, because its strategy says so.
import { objectAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { at, countAt, textAt } from './paths.ts';

function partitionOf(strategy: unknown, total: number): number {
  const percent = /^(\d+)%$/.exec(textAt(strategy, 'partition'))?.[1];
  return percent ? Math.ceil((total * Number(percent)) / 100) : countAt(strategy, 'partition');
}

/** With a selector, the status does not tell how many pods are left out. */
const mayHoldAll = (strategy: unknown) =>
  ['OnDelete', 'NotUpdate'].includes(textAt(strategy, 'type')) ||
  at(strategy, 'paused') === true ||
  objectAt(strategy, 'selector') !== undefined;

/** How many of `total` may stay old, by the fields of Kubernetes' and OpenKruise's workloads. */
export function heldReplicasOf({ spec }: KubeObject, total: number): number {
  // A UnitedDeployment has the strategy of its subsets in a template, and a partition for each.
  const subsets = Object.values(objectAt(spec, 'template') ?? {}).map((one) => at(one, 'spec'));
  const ofSubsets = Object.values(objectAt(spec, 'updateStrategy', 'manualUpdate', 'partitions') ?? {});
  const strategies = [spec, ...subsets].flatMap((one) => [
    at(one, 'updateStrategy'),
    at(one, 'updateStrategy.rollingUpdate'),
  ]);
  if (at(spec, 'paused') === true || strategies.some(mayHoldAll)) return Infinity;
  return Math.max(
    ofSubsets.reduce<number>((sum, one) => sum + (Number(one) || 0), 0),
    ...strategies.map((one) => partitionOf(one, total)),
  );
}
