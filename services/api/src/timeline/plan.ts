import type { TimelinePage } from '@flotilla/kinds/timeline';
import { revisionOf } from '@flotilla/kube';

export const MAX_BYTES = 8 << 20;

/** The pages that do not fit. Each is the oldest of the scope that then has most, so a busy namespace pushes out only its own. */
export function surplusOf(pages: readonly TimelinePage[], maxBytes: number, maxPages: number): TimelinePage[] {
  let total = pages.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= maxBytes) return [];
  const scopes = new Map<string, { bytes: number; newestFirst: TimelinePage[] }>();
  for (const page of pages.toSorted((a, b) => revisionOf(b) - revisionOf(a))) {
    const scope = scopes.get(page.scope) ?? { bytes: 0, newestFirst: [] };
    scope.bytes += page.bytes;
    scope.newestFirst.push(page);
    scopes.set(page.scope, scope);
  }
  const surplus: TimelinePage[] = [];
  while (total > maxBytes && surplus.length < maxPages) {
    const largest = [...scopes.values()].reduce((a, b) => (b.bytes > a.bytes ? b : a));
    const page = largest.newestFirst.pop() as TimelinePage;
    surplus.push(page);
    largest.bytes -= page.bytes;
    total -= page.bytes;
  }
  return surplus;
}
