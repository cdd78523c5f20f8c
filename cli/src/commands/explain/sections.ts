// What every explanation is printed with.
import type { Replies } from '@flotilla/api';
import { firstFew, groupBy } from '@flotilla/base';
import { paint, styleOf } from '../../terminal/output.ts';
import type { Cell } from '../../terminal/table.ts';

/** Beyond this many, clusters with the same verdict and no copy share a row. */
const MAX_ROWS = 12;

type Findings = Pick<Replies['explain-policy'], 'state' | 'findings'>;

export const stateCell = (state: string | undefined): Cell => ({ text: state ?? '', style: styleOf(state) });

export function findingsSection(title: string, { state, findings }: Findings): string {
  const lines = findings.flatMap(({ message, advice }) => [
    `  ${paint(undefined, message)}`,
    ...(advice ? [`  ${paint('bold', `→ ${advice}`)}`] : []),
  ]);
  const reason = findings[0]?.reason === state ? '' : ` (${findings[0]?.reason ?? ''})`;
  return [`${paint('bold', title)}: ${paint(styleOf(state), state + reason)}`, ...lines].join('\n');
}

export function folded<T extends { name: string; verdict: string }>(
  clusters: readonly T[],
  standsOut: (one: T) => boolean,
): T[] {
  if (clusters.length <= MAX_ROWS) return [...clusters];
  const rest = clusters.filter((one) => !standsOut(one));
  const rows = [...groupBy(rest, ({ verdict }) => verdict).values()].map((group) => ({
    ...group[0],
    name: firstFew(
      group.map(({ name }) => name),
      1,
    ),
  }));
  return [...clusters.filter(standsOut), ...rows];
}
