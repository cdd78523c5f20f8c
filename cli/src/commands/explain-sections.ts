// What every explanation is printed with.
import type { Replies } from '@flotilla/api';
import { paint, styleOf } from '../terminal/output.ts';

/** Beyond this many, clusters with the same verdict and no copy share a row. */
const MAX_ROWS = 12;

type Findings = Pick<Replies['explain-policy'], 'state' | 'findings'>;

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
  const groups = [...new Set(rest.map(({ verdict }) => verdict))].map((verdict) =>
    rest.filter((one) => one.verdict === verdict),
  );
  return [
    ...clusters.filter(standsOut),
    ...groups.map(([first, ...others]) => ({
      ...(first as T),
      name: `${first?.name ?? ''}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    })),
  ];
}
