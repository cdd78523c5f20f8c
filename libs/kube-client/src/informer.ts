import { backoff, type Clock, Notifier, pause } from '@flotilla/base';
import { numberAt } from '@flotilla/base/json';
import { keyOf, type KubeObject } from '@flotilla/kube';
import { errorFromStatus, type KubeClient } from './client.ts';

const PAGE_LENGTH = '500';
const WATCH_TIMEOUT_SECONDS = 300;
const MAX_BACKOFF_MS = 10_000;

interface List {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string };
  readonly items?: readonly KubeObject[];
}

export interface InformerSpec<T> {
  readonly path: string;
  readonly selectors?: { readonly labelSelector?: string; readonly fieldSelector?: string };
  /** What to keep of each object. */
  reduce(object: KubeObject): T;
  /** `listed` is set when a list found it, and so the change may be old. */
  onChange?(before: T | undefined, after: T | undefined, listed: boolean): void;
}

/** A cache of one collection of a Kubernetes server, kept by listing and then watching. */
export class Informer<T> {
  readonly #items = new Map<string, T>();
  readonly #settled = new Notifier();
  #isListed = false;
  #failure?: Error;

  constructor(
    private readonly client: KubeClient,
    private readonly clock: Clock,
    private readonly spec: InformerSpec<T>,
  ) {}

  /** The objects by key, once they have been listed. It throws for as long as they cannot be. */
  async read(signal: AbortSignal): Promise<ReadonlyMap<string, T>> {
    await this.#settled.until(() => this.#isListed || this.#failure !== undefined, signal);
    if (!this.#isListed) throw this.#failure as Error;
    return this.#items;
  }

  async run(signal: AbortSignal): Promise<void> {
    let version: string | undefined;
    for (let failures = 0; !signal.aborted;) {
      const startedAt = this.clock.now();
      try {
        version ??= await this.#list(signal);
        for await (const reached of this.#watch(version, signal)) version = reached;
      } catch (error) {
        // The server may come back restored from a backup, and would then accept the old version and send nothing.
        version = undefined;
        this.#failure = error as Error;
        this.#settled.notify();
      }
      // A watch that ends early backs off even if it ends cleanly, or a broken proxy would make this spin.
      if (this.clock.now() - startedAt > MAX_BACKOFF_MS) failures = 0;
      await pause(this.clock, backoff(++failures, MAX_BACKOFF_MS), signal);
    }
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
      for (const item of page.items ?? []) {
        listed.set(keyOf(item.metadata), this.spec.reduce(Object.assign({}, type, item)));
      }
      metadata = page.metadata;
    } while (metadata.continue);

    for (const key of new Set([...this.#items.keys(), ...listed.keys()])) this.#set(key, listed.get(key), true);
    this.#isListed = true;
    this.#settled.notify();
    return metadata.resourceVersion;
  }

  /** Yields each resourceVersion that the informer reaches. */
  async *#watch(resourceVersion: string, signal: AbortSignal): AsyncIterable<string> {
    const url = this.#url({
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(WATCH_TIMEOUT_SECONDS),
      resourceVersion,
    });
    for await (const event of this.client.stream(url, (WATCH_TIMEOUT_SECONDS + 30) * 1000, signal)) {
      const { type, object } = event as { type: string; object: KubeObject };
      if (type === 'ERROR') throw errorFromStatus(numberAt(object, 'code') ?? 500, object);
      if (type !== 'BOOKMARK') {
        this.#set(keyOf(object.metadata), type === 'DELETED' ? undefined : this.spec.reduce(object), false);
      }
      yield object.metadata.resourceVersion ?? resourceVersion;
    }
  }

  #set(key: string, item: T | undefined, listed: boolean): void {
    const before = this.#items.get(key);
    if (item === undefined) this.#items.delete(key);
    else this.#items.set(key, item);
    this.spec.onChange?.(before, item, listed);
  }
}
