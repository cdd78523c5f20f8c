import { onAbort } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';

/** Something that a controller can watch. */
export interface Source<Event> {
  readonly name: string;
  subscribe(listener: (event: Event) => void, signal?: AbortSignal): void;
}

/** What any event may say of where its keys are queued. */
export interface Urgency {
  /** It follows from a key in some backlog, and so goes in the backlog too. */
  readonly isBulk?: boolean;
  /** It finishes work that has begun, and so goes ahead of the other keys of its lane and flow. */
  readonly goesFirst?: boolean;
}

export interface Change<T = KubeObject> extends Urgency {
  readonly key: string;
  /** The object as it now is, or as it last was. */
  readonly object: T;
  readonly before?: T;
  readonly after?: T;
  /** Set when a list found it, and so it may have happened long ago. */
  readonly listed: boolean;
  /** Set only if all but its status is as it was. */
  readonly isStatusOnly?: boolean;
}

/** Cached objects, by key. */
export interface Lister<T> extends Source<Change<T>> {
  get(key: string): T | undefined;
  values(): T[];
}

/** A source for what happens outside any cache. */
export class Channel<Event> implements Source<Event> {
  readonly #listeners = new Set<(event: Event) => void>();

  constructor(readonly name: string) {}

  subscribe(listener: (event: Event) => void, signal?: AbortSignal): void {
    this.#listeners.add(listener);
    if (signal) onAbort(signal, () => this.#listeners.delete(listener));
  }

  emit(event: Event): void {
    for (const listener of this.#listeners) listener(event);
  }
}
