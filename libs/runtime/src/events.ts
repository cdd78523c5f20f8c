import { pause, retryingRaces, shortened, timestamp } from '@flotilla/base';
import { numberAt, stringAt } from '@flotilla/base/json';
import { type KubeEvent, type KubeObject, referenceTo, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { hashedName } from '@flotilla/kube/schema';
import { openNamespace, put } from '@flotilla/store';
import type { CorePorts } from './core-ports.ts';
import { SimilarEvents } from './similar-events.ts';

const FLUSH_INTERVAL_MS = 250;
/** Bounds what events cost when much happens at once. Warnings go first. */
const WRITES_PER_FLUSH = 25;
const MAX_WAITING = 500;
const MAX_MESSAGE_LENGTH = 1024;

interface Entry {
  readonly name: string;
  readonly event: KubeEvent;
  readonly component: string;
  readonly count: number;
}

function folded(stored: KubeObject | undefined, namespace: string, entry: Entry, now: number): KubeObject {
  const { about, related, type, reason, message } = entry.event;
  return {
    ...typeOf(builtIn.Event),
    metadata: stored?.metadata ?? { namespace, name: entry.name },
    involvedObject: { ...referenceTo(about), uid: uidOf(about) },
    related,
    type,
    reason,
    message,
    source: { component: entry.component },
    count: (numberAt(stored, 'count') ?? 0) + entry.count,
    firstTimestamp: stringAt(stored, 'firstTimestamp') ?? timestamp(now),
    lastTimestamp: timestamp(now),
  };
}

/**
 * Writes Events, one for each object, reason and message, with a count. It is off the path of
 * the work itself, and drops what it cannot keep up with: nothing may depend on an event.
 */
export class EventRecorder {
  readonly #waiting = { Warning: new Map<string, Entry>(), Normal: new Map<string, Entry>() };
  readonly #similar = new SimilarEvents();
  #isDraining = false;
  #isOverflowing = false;

  constructor(private readonly ports: Pick<CorePorts, 'objects' | 'clock' | 'log' | 'tasks'>) {}

  record(event: KubeEvent, component: string): void {
    const { key, message } = this.#similar.classify(
      { ...event, message: shortened(event.message, MAX_MESSAGE_LENGTH) },
      this.ports.clock.now(),
    );
    const waiting = this.#waiting[event.type];
    const earlier = waiting.get(key);
    if (!earlier && waiting.size >= MAX_WAITING) {
      this.#isOverflowing = true;
      return;
    }
    const name = earlier?.name ?? hashedName(event.about.metadata.name.toLowerCase(), key);
    waiting.set(key, { name, event: { ...event, message }, component, count: (earlier?.count ?? 0) + 1 });
    if (!this.#isDraining) this.ports.tasks.spawn(this.#drain());
  }

  async #drain(): Promise<void> {
    const { clock } = this.ports;
    const { signal } = this.ports.tasks;
    this.#isDraining = true;
    while (!signal.aborted && this.#waiting.Warning.size + this.#waiting.Normal.size > 0) {
      await pause(clock, FLUSH_INTERVAL_MS, signal);
      await Promise.all([...this.#take()].map(([namespace, entries]) => this.#write(namespace, entries)));
    }
    this.#isDraining = false;
  }

  /** The next entries to write, by namespace. As in Kubernetes, those of cluster-scoped objects go in `default`. */
  #take(): Map<string, Entry[]> {
    const taken = new Map<string, Entry[]>();
    let room = WRITES_PER_FLUSH;
    // In a flood, the few Normal events that got through would say little, and slow the work that they are about.
    const due = this.#isOverflowing ? [this.#waiting.Warning] : Object.values(this.#waiting);
    this.#isOverflowing = false;
    for (const waiting of due) {
      for (const [key, entry] of waiting) {
        if (room-- <= 0) return taken;
        waiting.delete(key);
        const { namespace = 'default' } = entry.event.about.metadata;
        taken.set(namespace, [...(taken.get(namespace) ?? []), entry]);
      }
    }
    return taken;
  }

  async #write(namespace: string, entries: readonly Entry[]): Promise<void> {
    const { objects, clock, log } = this.ports;
    const writeOf = async (entry: Entry) => {
      const stored = await objects.get(builtIn.Event, { namespace, name: entry.name });
      return put(builtIn.Event, stored, folded(stored, namespace, entry, clock.now()));
    };
    await retryingRaces(async () => {
      const [conditions, writes] = await Promise.all([
        openNamespace(objects, namespace),
        Promise.all(entries.map(writeOf)),
      ]);
      await objects.commit([...conditions, ...writes]);
    }).catch((err: unknown) => log.debug({ namespace, err }, 'events were dropped'));
  }
}
