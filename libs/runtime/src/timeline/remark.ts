import type { TimelineEntry } from '@flotilla/kinds/timeline';

/** What a change means, before it is known who made it. Its subject is the changed object, unless it says otherwise. */
export type Remark = Pick<TimelineEntry, 'type' | 'message' | 'fields' | 'clusters' | 'onBehalfOf'> &
  Partial<Pick<TimelineEntry, 'subject'>>;

/** How many clusters or fields a message names. */
export const MAX_NAMED = 6;

/** Those of `items` whose key none of `others` has. */
export function lackingIn<T>(items: readonly T[] = [], others: readonly T[] = [], keyOf: (item: T) => string): T[] {
  const known = new Set(others.map(keyOf));
  return items.filter((item) => !known.has(keyOf(item)));
}
