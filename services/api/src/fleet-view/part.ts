// A member's reply in one shape, whether it is an object, a list or a table of either.
import { FlotillaError } from '@flotilla/base';
import { compareText, type JsonObject, listAt, objectAt, stringAt, unlessEmpty, valueAt } from '@flotilla/base/json';
import { keyOf, type KubeObject, type ObjectType } from '@flotilla/kube';

/** Both go into what clients send back in a URL. */
const VERSION = /^[\w.]{0,64}$/;
const MAX_TOKEN_LENGTH = 4096;

export interface Row {
  readonly cluster: string;
  readonly object: KubeObject;
  /** From a table. A watch has the columns only in its first event. */
  readonly cells?: readonly unknown[];
  readonly columns?: readonly JsonObject[];
}

export interface Part {
  /** That of its objects, unless it is a table. */
  readonly type: ObjectType;
  readonly columns?: readonly JsonObject[];
  /** By namespace and name, as Kubernetes orders them. */
  readonly rows: readonly Row[];
  readonly version: string;
  readonly token?: string;
}

export const malformed = (cluster: string) =>
  new FlotillaError('InternalError', `cluster "${cluster}" gave an answer that Kubernetes would not`);

export function versionIn(cluster: string, reply: unknown): string {
  const version = stringAt(reply, 'metadata', 'resourceVersion') ?? '';
  if (!VERSION.test(version)) throw malformed(cluster);
  return version;
}

export const columnsIn = (table: unknown): JsonObject[] | undefined =>
  unlessEmpty(listAt(table, 'columnDefinitions').map((one) => objectAt(one) ?? {}));

export function partOf(cluster: string, reply: unknown, earlierColumns?: readonly JsonObject[]): Part {
  const [apiVersion, kind] = [stringAt(reply, 'apiVersion'), stringAt(reply, 'kind')];
  const token = stringAt(reply, 'metadata', 'continue') || undefined;
  if (!apiVersion || !kind || (token?.length ?? 0) > MAX_TOKEN_LENGTH) throw malformed(cluster);
  const isList = kind.endsWith('List') && stringAt(reply, 'metadata', 'name') === undefined;
  const type = { apiVersion, kind: isList ? kind.replace(/List$/, '') : kind };

  function checked(item: unknown): KubeObject {
    const namespace = valueAt(item, 'metadata', 'namespace') ?? '';
    if (!stringAt(item, 'metadata', 'name') || typeof namespace !== 'string') throw malformed(cluster);
    // The items of a built-in kind's list do not say what they are.
    return { ...type, ...objectAt(item) } as KubeObject;
  }

  const isTable = kind === 'Table' && apiVersion.startsWith('meta.k8s.io/');
  const columns = isTable ? (columnsIn(reply) ?? earlierColumns) : undefined;
  const rows: Row[] = isTable
    ? listAt(reply, 'rows').map((row) => ({
        cluster,
        object: checked(valueAt(row, 'object')),
        cells: listAt(row, 'cells'),
        columns,
      }))
    : (isList ? listAt(reply, 'items') : [reply]).map((item) => ({ cluster, object: checked(item) }));
  rows.sort((a, b) => compareText(keyOf(a.object.metadata), keyOf(b.object.metadata)));
  return { type, columns, rows, version: versionIn(cluster, reply), token };
}
