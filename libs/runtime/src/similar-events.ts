import { type KubeEvent, uidOf } from '@flotilla/kube';

/** As in client-go. */
const MAX_MESSAGES = 10;
const WINDOW_MS = 10 * 60_000;
const MAX_GROUPS = 4096;
const COMBINED = '(combined from similar events): ';

interface Group {
  readonly messages: Set<string>;
  readonly lastAt: number;
}

/**
 * Says which Event an occurrence is counted in. Each message has its own, but past ten for one object and reason the rest
 * share one, or a workload on a thousand clusters would push out all other Events.
 */
export class SimilarEvents {
  /** The least recently used first. */
  readonly #groups = new Map<string, Group>();

  classify({ about, reason, message }: KubeEvent, now: number): { key: string; message: string } {
    const groupKey = `${uidOf(about)} ${reason}`;
    const known = this.#groups.get(groupKey);
    const messages = known && now - known.lastAt < WINDOW_MS ? known.messages : new Set<string>();
    this.#groups.delete(groupKey);
    this.#groups.set(groupKey, { messages, lastAt: now });
    for (const oldest of this.#groups.keys()) {
      if (this.#groups.size <= MAX_GROUPS) break;
      this.#groups.delete(oldest);
    }
    if (messages.size < MAX_MESSAGES) messages.add(message);
    return messages.has(message)
      ? { key: `${groupKey} ${message}`, message }
      : { key: `${groupKey}, combined`, message: COMBINED + message };
  }
}
