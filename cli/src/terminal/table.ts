import { paint, printable, type Style } from './output.ts';

const GAP = 3;

export type Cell = string | { readonly text: string; readonly style: Style | undefined };

const textOf = (cell: Cell) => printable(typeof cell === 'string' ? cell : cell.text);

/** Laid out as kubectl does. */
export function formatTable(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const lines = [header, ...rows];
  const widths = header.map((_, column) =>
    lines.reduce((widest, cells) => Math.max(widest, textOf(cells[column] ?? '').length), 0),
  );
  const padded = (cell: Cell, column: number) =>
    paint(typeof cell === 'string' ? undefined : cell.style, textOf(cell)) +
    ' '.repeat((widths[column] ?? 0) + GAP - textOf(cell).length);
  return lines.map((cells) => cells.map(padded).join('').trimEnd()).join('\n');
}
