// Members' objects as the view shows them.
import { type JsonObject, listAt, objectAt, stringAt, withValueAt } from '@flotilla/base/json';
import { SOURCE_ANNOTATION } from '@flotilla/kinds/resource-registry';
import { type KubeObject, type ObjectType, withMarks, withMetadata } from '@flotilla/kube';
import { qualifiedName } from '../members/names.ts';
import { clusterIn } from './choice.ts';
import type { Row } from './part.ts';

const TABLE = { apiVersion: 'meta.k8s.io/v1', kind: 'Table' };

const columnNamed = (name: string, description: string, format = '') => ({
  name,
  type: 'string',
  format,
  description,
  priority: 0,
});
const CLUSTER = columnNamed('Cluster', 'The member that has the object.');
/** For an API that makes no tables. */
const PLAIN_COLUMNS = [columnNamed('Name', '', 'name'), columnNamed('Created At', '')];

export interface Presentation {
  readonly form: 'table' | 'metadata' | 'whole';
  /** Names are shown as `CLUSTER:NAME`. */
  readonly isQualified: boolean;
  readonly hasCluster: (name: string) => boolean;
  readonly query: URLSearchParams;
}

/** Also the references that tools follow by name: to its owners, and to a pod's node. */
function qualified({ cluster, object }: Row): KubeObject {
  const owners = listAt(object, 'metadata', 'ownerReferences').map((owner) => ({
    ...objectAt(owner),
    name: qualifiedName(cluster, stringAt(owner, 'name') ?? ''),
  }));
  const node = object.apiVersion === 'v1' && object.kind === 'Pod' && stringAt(object, 'spec', 'nodeName');
  let shown = withMetadata(object, { name: qualifiedName(cluster, object.metadata.name) });
  if (owners.length > 0) shown = withValueAt(shown, ['metadata', 'ownerReferences'], owners);
  return node ? withValueAt(shown, ['spec', 'nodeName'], qualifiedName(cluster, node)) : shown;
}

function presentObject({ isQualified, hasCluster }: Presentation, row: Row): KubeObject {
  // Under its own name, a Role `west:admin` on east would lead whoever deletes it to the Role `admin` on west.
  const shown = isQualified || clusterIn(row.object.metadata.name, hasCluster) ? qualified(row) : row.object;
  return withMarks(shown, { annotations: { [SOURCE_ANNOTATION]: row.cluster } });
}

const isName = (column: JsonObject | undefined) => column?.format === 'name' || column?.name === 'Name';

function withCluster<T>(columns: readonly JsonObject[], items: readonly T[], cluster: T): T[] {
  return items.toSpliced(isName(columns[0]) ? 1 : 0, 0, cluster);
}

/** Members differ in their columns when they differ in their versions, so cells are matched by the column's name. */
export function cellsOf(row: Row, { metadata }: KubeObject, columns: readonly JsonObject[]): unknown[] {
  const { cells = [metadata.name, metadata.creationTimestamp], columns: own = PLAIN_COLUMNS } = row;
  return columns.map((column, index) => {
    if (isName(column)) return metadata.name;
    return cells[own[index]?.name === column.name ? index : own.findIndex(({ name }) => name === column.name)] ?? null;
  });
}

export function presentTable(
  presentation: Presentation,
  rows: readonly Row[],
  metadata: object,
  columns: readonly JsonObject[] = PLAIN_COLUMNS,
) {
  const hasObjects = presentation.query.get('includeObject') !== 'None';
  return {
    ...TABLE,
    metadata,
    columnDefinitions: withCluster<JsonObject>(columns, columns, CLUSTER),
    rows: rows.map((row) => {
      const object = presentObject(presentation, row);
      const cells = withCluster<unknown>(columns, cellsOf(row, object, columns), row.cluster);
      return { cells, object: hasObjects ? object : undefined };
    }),
  };
}

/** One object, with the view's version in place of its member's. */
export function presentOne(presentation: Presentation, row: Row, resourceVersion: string, columns = row.columns) {
  const versioned = { ...row, object: withMetadata(row.object, { resourceVersion }) };
  return presentation.form === 'table'
    ? presentTable(presentation, [versioned], { resourceVersion }, columns)
    : presentObject(presentation, versioned);
}

export function presentList(
  presentation: Presentation,
  { type, columns, rows }: { type?: ObjectType; columns?: readonly JsonObject[]; rows: readonly Row[] },
  metadata: object,
): object {
  if (presentation.form === 'table') return presentTable(presentation, rows, metadata, columns);
  const { apiVersion, kind } = type ?? { apiVersion: 'v1', kind: '' };
  return { apiVersion, kind: `${kind}List`, metadata, items: rows.map((row) => presentObject(presentation, row)) };
}
