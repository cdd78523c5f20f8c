import { listAt, objectAt, own } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { column, type Column, wide } from '@flotilla/kube/kind';
import { addQuantities, type ResourceList } from '@flotilla/kube/resources';
import { clusterOf } from './items.ts';

/** A node's, or that of each of a pod's containers. */
const usagesOf = (item: KubeObject) =>
  [item, ...listAt(item, 'containers')].map((part) => (objectAt(part, 'usage') ?? {}) as ResourceList);

const usageColumn = (resource: string): Column => ({
  name: resource,
  cell: (item) => addQuantities(...usagesOf(item).flatMap((usage) => own(usage, resource) ?? [])),
});

/** As metrics-server has them: one for each resource that is reported, and the window. */
export function columnsFor(items: readonly KubeObject[]): Column[] {
  const resources = new Set(items.flatMap(usagesOf).flatMap((usage) => Object.keys(usage)));
  return [
    ...[...resources].sort().map(usageColumn),
    column('Window', 'window'),
    wide({ name: 'Cluster', cell: clusterOf }),
  ];
}
