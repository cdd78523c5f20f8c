import { backoff, type Clock, FlotillaError, messageOf, Notifier, pause } from '@flotilla/base';
import { numberAt } from '@flotilla/base/json';
import {
  keyOf,
  type KubeObject,
  matchesFields,
  matchesLabels,
  parseFieldSelector,
  parseLabelSelector,
} from '@flotilla/kube';
import { errorFromStatus, type KubeReader } from './client.ts';
import type { Broadcast, ServerWatches, Subscription, WatchEvent } from './shared-watches.ts';
import { forEachInSlices } from './time-slices.ts';

const PAGE_LENGTH = '500';
/**
 * A server owes a quiet watch no bookmark, but it does end the watch on time. That end is the heartbeat, and the next
 * watch goes on from there with no list.
 */
const WATCH_TIMEOUT_SECONDS = 25;
/** Each is shorter by up to this, or those that began together would all be renewed in one long turn for ever after. */
const WATCH_JITTER_SECONDS = 4;
const SILENCE_TIMEOUT_MS = 30_000;
/** Leaves time to list again after a silence, so that one lost connection makes nothing stale. */
const STALE_AFTER_MS = 40_000;
/** A watch that ends sooner than this, with nothing said, was never really open. */
const MIN_WATCH_MS = 1000;
const MAX_BACKOFF_MS = 10_000;
const HEARTBEAT: WatchEvent = { type: 'BOOKMARK', object: { apiVersion: '', kind: '', metadata: { name: '' } } };

interface List {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string };
  readonly items?: readonly KubeObject[];
}

/** A cache that the server has not confirmed for too long. */
export interface Staleness {
  /** When it was last confirmed, or else first asked for. */
  readonly since: number;
  readonly cause: string;
}

export interface InformerSpec<T> {
  readonly path: string;
  readonly selectors?: { readonly labelSelector?: string; readonly fieldSelector?: string };
  /** What to keep of each object. With `undefined`, not even its key is kept. */
  reduce(object: KubeObject, earlier: T | undefined): T | undefined;
  /** `listed` is set when a list found it, and so the change may be old. */
  onChange?(before: T | undefined, after: T | undefined, listed: boolean): void;
  /** A list has ended, and `onChange` has had all of it. */
  onListed?(): void;
  /** It has become stale, or is no longer. */
  onStalenessChange?(): void;
}

const isNumber = (version: string) => /^\d+$/.test(version);
/** For versions that are numbers, which may be too large for JavaScript's. */
const isLater = (version: string, than: string) =>
  version.length === than.length ? version > than : version.length > than.length;

/**
 * A cache of one collection of a Kubernetes server, kept by listing and then watching. Given `shared`, it uses another
 * informer's watch of the whole collection while there is one. Its lists are always its own.
 */
export class Informer<T> {
  readonly #items = new Map<string, T>();
  readonly #settled = new Notifier();
  #isListed = false;
  #failure?: Error;
  #staleness?: Staleness;
  #cancelExpiry?: () => void;
  #broadcast?: Broadcast;

  constructor(
    private readonly client: KubeReader,
    private readonly clock: Clock,
    private readonly spec: InformerSpec<T>,
    private readonly shared?: ServerWatches,
  ) {}

  /** The objects by key, once they have been listed. It throws for as long as they cannot be. */
  async read(signal: AbortSignal): Promise<ReadonlyMap<string, T>> {
    await this.#settled.until(() => this.#isListed || this.#failure !== undefined, signal);
    if (!this.#isListed) throw this.#failure as Error;
    return this.#items;
  }

  get isListed(): boolean {
    return this.#isListed;
  }

  get staleness(): Staleness | undefined {
    return this.#staleness;
  }

  /** Why the last list or watch failed, until the next one works. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  /** Whether it is known to have this key. It does not wait for the list. */
  has(key: string): boolean {
    return !this.#staleness && this.#items.has(key);
  }

  async run(signal: AbortSignal): Promise<void> {
    let version: string | undefined;
    this.#markFresh();
    for (let failures = 0; !signal.aborted;) {
      const startedAt = this.clock.monotonic();
      const subscription = this.#broadcast ? undefined : this.shared?.subscribe(this.spec.path);
      try {
        // A subscription has only what changes from now on, so the list must come after it.
        if (subscription || version === undefined) version = await this.#list(signal);
        const watch = subscription ? this.#listen(subscription, version, signal) : this.#watch(version, signal);
        for await (const reached of watch) version = reached;
      } catch (error) {
        this.#endBroadcast(signal, error as Error);
        // The server may come back restored from a backup, and would then accept the old version and send nothing.
        version = undefined;
        this.#failure = error as Error;
        this.#settled.notify();
      }
      subscription?.close();
      // A watch that ends early backs off even if it ends cleanly, or a broken proxy would make this spin.
      if (this.clock.monotonic() - startedAt > MAX_BACKOFF_MS) failures = 0;
      await pause(this.clock, backoff(++failures, MAX_BACKOFF_MS), signal);
    }
    this.#endBroadcast(signal);
    this.#cancelExpiry?.();
  }

  /** After an error the subscribers list again. After a stop they go on from where they are. */
  #endBroadcast(signal: AbortSignal, error?: Error): void {
    this.#broadcast?.end(signal.aborted ? undefined : error);
    this.#broadcast = undefined;
  }

  #markFresh(): void {
    const [since, wasStale] = [this.clock.now(), this.#staleness !== undefined];
    this.#failure = this.#staleness = undefined;
    this.#cancelExpiry?.();
    this.#cancelExpiry = this.clock.after(STALE_AFTER_MS, () => {
      this.#staleness = { since, cause: this.#failure ? messageOf(this.#failure) : 'the server does not answer' };
      this.spec.onStalenessChange?.();
    });
    if (wasStale) this.spec.onStalenessChange?.();
  }

  #url(parameters: Record<string, string>): string {
    return `${this.spec.path}?${new URLSearchParams({ ...this.spec.selectors, ...parameters }).toString()}`;
  }

  async #list(signal: AbortSignal): Promise<string> {
    const listed = new Map<string, T>();
    let metadata: List['metadata'] | undefined;
    do {
      const url = this.#url({ limit: PAGE_LENGTH, continue: metadata?.continue ?? '' });
      const page = (await this.client.request('GET', url, { signal })) as List;
      // The items of a built-in list do not say what they are.
      const type = { apiVersion: page.apiVersion, kind: page.kind.replace(/List$/, '') };
      await forEachInSlices(this.clock, signal, page.items ?? [], (item) => {
        const reduced = this.#reduced(Object.assign({}, type, item));
        if (reduced !== undefined) listed.set(keyOf(item.metadata), reduced);
      });
      metadata = page.metadata;
    } while (metadata.continue);

    const keys = new Set([...this.#items.keys(), ...listed.keys()]);
    const apply = (key: string) => this.#set(key, listed.get(key), true);
    // Once it has readers, they must not see half of a list.
    if (this.#isListed) keys.forEach(apply);
    else await forEachInSlices(this.clock, signal, keys, apply);
    this.#isListed = true;
    this.spec.onListed?.();
    this.#markFresh();
    this.#settled.notify();
    return metadata.resourceVersion;
  }

  /** Yields each resourceVersion that the informer reaches. */
  async *#watch(resourceVersion: string, signal: AbortSignal): AsyncIterable<string> {
    const url = this.#url({
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(WATCH_TIMEOUT_SECONDS - (Math.floor(this.clock.now()) % (WATCH_JITTER_SECONDS + 1))),
      resourceVersion,
    });
    const { labelSelector, fieldSelector } = this.spec.selectors ?? {};
    if (!labelSelector && !fieldSelector && isNumber(resourceVersion)) {
      this.#broadcast ??= this.shared?.broadcast(this.spec.path);
    }
    const startedAt = this.clock.monotonic();
    let isEmpty = true;
    for await (const line of this.client.stream(url, SILENCE_TIMEOUT_MS, signal)) {
      const event = line as WatchEvent;
      const { type, object } = event;
      if (type === 'ERROR') throw errorFromStatus(numberAt(object, 'code') ?? 500, object);
      if (type !== 'BOOKMARK') {
        this.#set(keyOf(object.metadata), type === 'DELETED' ? undefined : this.#reduced(object), false);
      }
      isEmpty = false;
      this.#markFresh();
      this.#broadcast?.send(event);
      yield object.metadata.resourceVersion ?? resourceVersion;
    }
    if (isEmpty && this.clock.monotonic() - startedAt < MIN_WATCH_MS) {
      throw new FlotillaError('ServiceUnavailable', 'the watch ended as soon as it began');
    }
    this.#markFresh();
    this.#broadcast?.send(HEARTBEAT);
  }

  /** As `#watch`, but from another informer's, and so with the selectors applied here. */
  async *#listen(subscription: Subscription, listedVersion: string, signal: AbortSignal): AsyncIterable<string> {
    const labels = parseLabelSelector(this.spec.selectors?.labelSelector ?? '');
    const fields = parseFieldSelector(this.spec.selectors?.fieldSelector ?? '');
    for await (const { type, object } of subscription.events(signal)) {
      this.#markFresh();
      const { resourceVersion = '' } = object.metadata;
      if (!isLater(resourceVersion, listedVersion)) continue;
      if (type !== 'BOOKMARK') {
        const key = keyOf(object.metadata);
        const isSelected =
          type !== 'DELETED' && matchesLabels(labels, object.metadata.labels) && matchesFields(fields, object);
        if (isSelected || this.#items.has(key)) this.#set(key, isSelected ? this.#reduced(object) : undefined, false);
      }
      yield resourceVersion;
    }
  }

  #reduced(object: KubeObject): T | undefined {
    return this.spec.reduce(object, this.#items.get(keyOf(object.metadata)));
  }

  #set(key: string, item: T | undefined, listed: boolean): void {
    const before = this.#items.get(key);
    if (item === undefined) this.#items.delete(key);
    else this.#items.set(key, item);
    this.spec.onChange?.(before, item, listed);
  }
}
