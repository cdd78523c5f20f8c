// Prints the fleet view's tables in each of the forms of `flotilla get`.
import {
  formatJson,
  formatYaml,
  isObject,
  listAt,
  numberAt,
  stringAt,
  stringifyJson,
  valueAt,
} from '@flotilla/base/json';
import { SOURCE_ANNOTATION } from '@flotilla/kinds/resource-registry';
import { type KubeObject, withMetadata } from '@flotilla/kube';
import { describeObject, printable } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import type { Resource } from './kinds.ts';

export type Form = 'wide' | 'json' | 'yaml' | 'name' | undefined;

export interface Row {
  readonly object: KubeObject;
  /** By the column's heading, in order. */
  readonly cells: readonly (readonly [heading: string, text: string])[];
}

const textOf = (cell: unknown) =>
  cell === null || cell === undefined ? '<none>' : typeof cell === 'string' ? cell : stringifyJson(cell);

export function rowsIn(table: unknown, columns: readonly unknown[], form: Form, withNamespace: boolean): Row[] {
  return listAt(table, 'rows').flatMap((row) => {
    const object = valueAt(row, 'object');
    if (!isObject(object)) return [];
    const cells = columns.flatMap((column, index) =>
      form === 'wide' || !numberAt(column, 'priority')
        ? [[stringAt(column, 'name')?.toUpperCase() ?? '', textOf(listAt(row, 'cells')[index])] as const]
        : [],
    );
    const namespace = withNamespace ? [['NAMESPACE', stringAt(object, 'metadata', 'namespace') ?? ''] as const] : [];
    return {
      object: withMetadata(object as KubeObject, { managedFields: undefined }),
      cells: [...namespace, ...cells],
    };
  });
}

/** As kubectl takes it with the fleet's kubeconfig. */
function nameOf(resource: Resource, { metadata }: KubeObject): string {
  const prefix = `${metadata.annotations?.[SOURCE_ANNOTATION] ?? ''}:`;
  return describeObject({
    ...resource,
    name: metadata.name.startsWith(prefix) ? metadata.name : prefix + metadata.name,
  });
}

/** Pages may differ in their columns, since members do. Those of the first row count. */
function textsUnder(headings: readonly string[], { cells }: Row): string[] {
  return headings.map(
    (heading, index) =>
      (cells[index]?.[0] === heading ? cells[index] : cells.find(([one]) => one === heading))?.[1] ?? '<none>',
  );
}

export function printList(resource: Resource, rows: readonly Row[], form: Form): void {
  const list = { apiVersion: 'v1', kind: 'List', items: rows.map(({ object }) => object) };
  const headings = rows[0]?.cells.map(([heading]) => heading);
  if (form === 'json') console.log(formatJson(list));
  else if (form === 'yaml') process.stdout.write(formatYaml(list));
  else if (form === 'name') for (const { object } of rows) console.log(nameOf(resource, object));
  else if (headings) {
    console.log(
      formatTable(
        headings,
        rows.map((row) => textsUnder(headings, row)),
      ),
    );
  }
}

/** Prints rows as they come. A table has its headings once, and its columns only grow. */
export function rowPrinter(resource: Resource, form: Form): (rows: readonly Row[]) => void {
  let headings: string[] | undefined;
  let widths: number[] = [];
  return (rows) => {
    if (form === 'json') for (const { object } of rows) console.log(formatJson(object));
    else if (form === 'yaml') for (const { object } of rows) process.stdout.write(`---\n${formatYaml(object)}`);
    else if (form === 'name') printList(resource, rows, form);
    else if (rows[0]) {
      const isFirst = !headings;
      const shown = (headings ??= rows[0].cells.map(([heading]) => heading));
      const lines = [...(isFirst ? [shown] : []), ...rows.map((row) => textsUnder(shown, row))];
      widths = shown.map((_, index) =>
        lines.reduce((most, line) => Math.max(most, line[index]?.length ?? 0), widths[index] ?? 0),
      );
      const padded = (line: readonly string[]) => line.map((text, index) => printable(text).padEnd(widths[index] ?? 0));
      for (const line of lines) console.log(padded(line).join('   ').trimEnd());
    }
  };
}
