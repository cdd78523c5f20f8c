import { backoff, type Clock, hasCode, Notifier, pause, Scope } from '@flotilla/base';
import { frozenCopy } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import type { Batch, Objects, Store, Written } from '@flotilla/store';
import type { Logger } from '../log.ts';
import { type ObjectChange, Table } from './table.ts';
import { View } from './view.ts';

const LONGEST_RETRY = 2000;

/** A process's copy of the collections that it needs. All of it shows the store as it was at one revision. */
export class Cache {
  #revision = 0;
  /** Set until the first list, and again when the log has moved on without us. */
  #stale = true;
  /** How many tables have been listed. */
  #filled = 0;
  #following?: Scope;
  readonly #tables = new Map<string, Table>();
  readonly #progress = new Notifier();

  private readonly store: Store;

  constructor(
    private readonly objects: Objects,
    private readonly clock: Clock,
    private readonly log: Logger,
  ) {
    this.store = objects.store;
    objects.onWritten = (writes) => this.#applyOwn(writes);
  }

  get revision(): number {
    return this.#revision;
  }

  get isFilled(): boolean {
    return !this.#stale && this.#filled === this.#tables.size;
  }

  /** Begins to follow the kind if nothing has asked for it yet. */
  table(kind: Kind): Table {
    const collection = collectionOf(kind);
    const known = this.#tables.get(collection);
    if (known) return known;
    const table = new Table(collection, this.log);
    this.#tables.set(collection, table);
    this.#following?.end();
    return table;
  }

  view<T extends KubeObject>(...kinds: readonly Kind<T>[]): View<T> {
    const view = new View<T>();
    for (const kind of kinds) view.include(this.table(kind));
    return view;
  }

  /** Waits until every table is filled, and holds everything up to this revision. */
  reached(revision: number, signal: AbortSignal): Promise<void> {
    return this.#progress.until(() => this.#revision >= revision && this.isFilled, signal);
  }

  /** Waits until the cache holds every write that was acknowledged before this call. */
  async sync(signal: AbortSignal): Promise<void> {
    await this.reached(await this.store.revision(), signal);
  }

  async run(signal: AbortSignal): Promise<void> {
    // News of a commit can come just ahead of its answer.
    const knownUpTo = () => this.objects.answered().then(() => this.#revision);
    for (let failures = 0; !signal.aborted;) {
      const following = (this.#following = new Scope(signal));
      try {
        await this.#fill();
        if (following.ended()) continue;
        const batches = this.store.follow([...this.#tables.keys()], this.#revision, following.signal, knownUpTo);
        for await (const batch of batches) {
          // A new table is listed at the cache's revision, which this batch would leave behind.
          if (following.ended()) break;
          this.#apply(batch);
          failures = 0;
        }
      } catch (err) {
        if (hasCode(err, 'Expired')) this.#stale = true;
        else if (!following.ended()) {
          this.log.warn({ err }, 'cannot follow the store');
          await pause(this.clock, backoff(++failures, LONGEST_RETRY), signal);
        }
      } finally {
        following.end();
      }
    }
  }

  async #fill(): Promise<void> {
    if (this.isFilled) return;
    const tables = [...this.#tables.values()].filter(({ filled }) => this.#stale || !filled);
    const count = this.#tables.size;
    const revision = this.#stale ? await this.store.revision() : this.#revision;
    const lists = await Promise.all(
      tables.map(async (table) => ({ table, ...(await this.store.list(table.collection, { revision })) })),
    );
    const preloaded = await Promise.all(lists.map(({ table, entries }) => table.preload(entries)));
    const changes = lists.map(({ table, entries }, index) => ({
      table,
      changes: [...(preloaded[index] ?? []), ...table.replace(entries)],
    }));
    [this.#stale, this.#filled] = [false, count];
    this.#publish(revision, changes);
  }

  #apply({ revision, changes }: Batch): void {
    if (revision <= this.#revision) return;
    const news = changes.filter((change) => change.revision > this.#revision);
    const applied = news.map(({ collection, key, after }) => {
      const table = this.#tables.get(collection) as Table;
      return { table, changes: table.read(key, after, false) };
    });
    this.#publish(revision, applied);
  }

  /** A commit of this process need not be read back if it is the very next. Its objects share what they did not change. */
  #applyOwn(writes: readonly Written[]): void {
    if (writes[0]?.revision !== this.#revision + 1 || !this.isFilled) return;
    const applied = writes.flatMap(({ collection, key, object }) => {
      const table = this.#tables.get(collection);
      return table ? { table, changes: table.set(key, object && (frozenCopy(object) as KubeObject), false) } : [];
    });
    this.#publish(this.#revision + writes.length, applied);
  }

  #publish(revision: number, applied: readonly { table: Table; changes: ObjectChange[] }[]): void {
    this.#revision = revision;
    for (const { table, changes } of applied) for (const change of changes) table.announce(change);
    this.#progress.notify();
  }
}
