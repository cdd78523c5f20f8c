import { stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';

const LIFETIME_MS = 60 * 60_000;
export const MAX_EVENTS = 2000;

const lastSeen = (event: KubeObject) =>
  Date.parse(stringAt(event, 'lastTimestamp') ?? event.metadata.creationTimestamp ?? '');

/** The events that are too old or too many. Of too many, the Normal ones go first, and of those the oldest. */
export function surplusOf(events: readonly KubeObject[], now: number): KubeObject[] {
  const ranked = events
    .map((event) => ({ event, age: now - lastSeen(event), isWarning: event.type === 'Warning' }))
    .sort(
      (a, b) =>
        Number(a.age > LIFETIME_MS) - Number(b.age > LIFETIME_MS) ||
        Number(b.isWarning) - Number(a.isWarning) ||
        a.age - b.age,
    );
  return ranked.filter(({ age }, place) => age > LIFETIME_MS || place >= MAX_EVENTS).map(({ event }) => event);
}
