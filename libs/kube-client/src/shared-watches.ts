// Lets the informers of one process share a watch. One that follows a whole collection passes its events on to the others.
import { FlotillaError, Notifier } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';

/** They pile up only while a subscriber makes its list. */
const MAX_QUEUED_EVENTS = 10_000;

export interface WatchEvent {
  readonly type: string;
  readonly object: KubeObject;
}

/** The events of a broadcast, from the moment of subscribing. */
export class Subscription {
  #queued: WatchEvent[] = [];
  #outcome?: { readonly error?: Error };
  readonly #changed = new Notifier();

  constructor(readonly close: () => void) {}

  push(event: WatchEvent): void {
    if (this.#queued.length >= MAX_QUEUED_EVENTS) {
      this.end(new FlotillaError('Expired', 'too much changed during the list'));
      return;
    }
    this.#queued.push(event);
    this.#changed.notify();
  }

  end(error?: Error): void {
    this.close();
    this.#outcome = { error };
    this.#changed.notify();
  }

  /** It ends or fails as the broadcast does, after the events before that. */
  async *events(signal: AbortSignal): AsyncIterable<WatchEvent> {
    while (this.#queued.length > 0 || !this.#outcome) {
      await this.#changed.until(() => this.#queued.length > 0 || this.#outcome !== undefined, signal);
      const events = this.#queued;
      this.#queued = [];
      yield* events;
    }
    if (this.#outcome.error) throw this.#outcome.error;
  }
}

/** A watch with no selectors, and no gap for as long as it lasts. */
export interface Broadcast {
  send(event: WatchEvent): void;
  end(error?: Error): void;
}

/** The watches on one server, by path. */
export interface ServerWatches {
  /** Nothing if there is a broadcast already. */
  broadcast(path: string): Broadcast | undefined;
  /** Nothing if there is no broadcast. */
  subscribe(path: string): Subscription | undefined;
}

export class SharedWatches {
  readonly #subscriptions = new Map<string, Set<Subscription>>();

  /** Those who name the same cluster must read it with the same rights. */
  on(cluster: string): ServerWatches {
    return {
      broadcast: (path) => this.#broadcast(cluster + path),
      subscribe: (path) => this.#subscribe(cluster + path),
    };
  }

  #broadcast(key: string): Broadcast | undefined {
    if (this.#subscriptions.has(key)) return undefined;
    const subscriptions = new Set<Subscription>();
    this.#subscriptions.set(key, subscriptions);
    return {
      send(event) {
        for (const subscription of subscriptions) subscription.push(event);
      },
      end: (error) => {
        this.#subscriptions.delete(key);
        for (const subscription of subscriptions) subscription.end(error);
      },
    };
  }

  #subscribe(key: string): Subscription | undefined {
    const subscriptions = this.#subscriptions.get(key);
    if (!subscriptions) return undefined;
    const subscription: Subscription = new Subscription(() => subscriptions.delete(subscription));
    subscriptions.add(subscription);
    return subscription;
  }
}
