import { GAP_WARNING } from '@flotilla/kinds/resource-registry';
import type { Gap, GapReason } from './fan-out.ts';

/** A Warning header is cut at 256 characters. */
const MAX_NAMES_LENGTH = 140;

/** A member's own message is left out, since it may hold an address that the caller is not to know. */
export const GAP_PHRASES: Record<GapReason, string> = {
  not_ready: 'not ready',
  timeout: 'no answer in time',
  not_served: 'the API is not installed there',
  forbidden: 'Flotilla may not read this there',
  refused: 'you may not read this there',
  error: 'the request failed',
  too_large: 'too many items: ask for a namespace or a selector',
  unknown: 'no such cluster',
  not_synced: 'not cached yet',
  over_limit: "over a ResourceRegistry's limit",
  search_down: 'the search service does not answer',
};

export function abridged(names: readonly string[]): string {
  let length = 0;
  const shown = names.filter((name) => (length += name.length + 2) <= MAX_NAMES_LENGTH);
  return shown.join(', ') + (shown.length < names.length ? ` and ${names.length - shown.length} more` : '');
}

/** One for each reason. */
export const gapWarnings = (gaps: readonly Gap[]): string[] =>
  Object.entries(GAP_PHRASES).flatMap(([reason, phrase]) => {
    const names = gaps.filter((gap) => gap.reason === reason).map(({ cluster }) => cluster);
    return names.length > 0 ? `${GAP_WARNING} ${abridged(names)} (${phrase})` : [];
  });
