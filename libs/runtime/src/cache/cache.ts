import { backoff, type Clock, hasCode, Notifier, pause, Scope } from '@flotilla/base';
import type { Change } from '@flotilla/controller';
import type { KubeObject } from '@flotilla/kube';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import type { Batch, Follower, Objects, Store, Written } from '@flotilla/store';
import type { Logger } from '../log.ts';
import { type CacheSelection, commonPrefix } from './selection.ts';
import { Table } from './table.ts';
import { View } from './view.ts';

const MAX_RETRY_MS = 2000;

export interface PartialView<T extends KubeObject> extends View<T> {
  /** Changes the keys that it needs. All that are new to it start with `gained`. Without that, none is new. */
  select(keys: Pick<CacheSelection, 'keys' | 'prefix'>, gained: string | undefined): void;
}

/** A process's copy of the collections that it needs. All of it shows the store as it was at one revision. */
export class Cache {
  #revision = 0;
  /** Set until the first list, and again when the log has moved on without us. */
  #stale = true;
  /** The tables that have to be listed, each with the prefix of the keys that it lacks. */
  readonly #unlisted = new Map<Table, { readonly prefix: string }>();
  /** How many indexes are still being built over tables that were listed before them. */
  #unbuilt = 0;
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
    return this.#isListed && this.#unbuilt === 0;
  }

  get #isListed(): boolean {
    return !this.#stale && this.#unlisted.size === 0;
  }

  /** The kind's table, which from now on holds at least this selection. */
  table(kind: Kind, selection: CacheSelection = {}): Table {
    const collection = collectionOf(kind);
    const table = this.#tables.get(collection) ?? new Table(collection, this.log, this.#awaitIndex);
    this.#tables.set(collection, table);
    if (table.select(selection)) this.#askForList(table, selection.prefix ?? '');
    return table;
  }

  view<T extends KubeObject>(...kinds: readonly Kind<T>[]): View<T> {
    return new View<T>(kinds.map((kind) => this.table(kind)));
  }

  /** A view that needs only some of a kind's objects, or only a part of each. */
  partialView<T extends KubeObject>(kind: Kind<T>, first: CacheSelection<T>): PartialView<T> {
    let selection: CacheSelection = first;
    const table = this.table(kind, selection);
    const select: PartialView<T>['select'] = (keys, gained) => {
      const replaced = selection;
      selection = { ...replaced, ...keys };
      // A list that is under way was made for the old selection, and does not count for the new one.
      const needsList = table.select(selection, replaced) && (gained !== undefined || !this.#isListed);
      if (needsList) this.#askForList(table, gained ?? selection.prefix ?? '');
    };
    return Object.assign(new View<T>([table]), { select });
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
    const follower: Follower = {
      wants: (collection, key) => this.#tables.get(collection)?.needs(key) === true,
      held: (collection, key) => this.#tables.get(collection)?.whole(key),
      // The log can show a commit just ahead of its answer.
      knownUpTo: () => this.objects.answered().then(() => this.#revision),
    };
    for (let failures = 0; !signal.aborted;) {
      const following = (this.#following = new Scope(signal));
      try {
        await this.#fill();
        if (following.ended()) continue;
        const batches = this.store.follow([...this.#tables.keys()], this.#revision, following.signal, follower);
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
          await pause(this.clock, backoff(++failures, MAX_RETRY_MS), signal);
        }
      } finally {
        following.end();
      }
    }
  }

  readonly #awaitIndex = (built: Promise<void>): void => {
    this.#unbuilt++;
    void built.then(() => {
      this.#unbuilt--;
      this.#progress.notify();
    });
  };

  #askForList(table: Table, prefix: string): void {
    const asked = this.#unlisted.get(table)?.prefix ?? prefix;
    this.#unlisted.set(table, { prefix: commonPrefix([asked, prefix]) });
    this.#following?.end();
  }

  async #fill(): Promise<void> {
    if (this.#isListed) return;
    const due = [...(this.#stale ? this.#tables.values() : this.#unlisted.keys())].map((table) => {
      const request = this.#unlisted.get(table);
      const { selections } = table;
      const ofAll = commonPrefix(selections.map(({ prefix = '' }) => prefix));
      return { table, request, selections, prefix: request && !this.#stale ? request.prefix : ofAll };
    });
    const revision = this.#stale ? await this.store.revision() : this.#revision;
    const lists = await Promise.all(
      due.map(async (one) => ({
        ...one,
        ...(await this.store.list(one.table.collection, { revision, prefix: one.prefix })),
      })),
    );
    const preloaded = await Promise.all(lists.map(({ table, entries }) => table.preload(entries)));
    const changes = lists.map(({ table, prefix, entries, selections }, index) => ({
      table,
      changes: [...(preloaded[index] ?? []), ...table.replace(prefix, entries, selections)],
    }));
    // One that has been asked for again meanwhile is listed again.
    for (const { table, request } of due) if (this.#unlisted.get(table) === request) this.#unlisted.delete(table);
    this.#stale = false;
    this.#publish(revision, changes);
  }

  #apply({ revision, changes }: Batch): void {
    if (revision <= this.#revision) return;
    const fresh = changes.filter((change) => change.revision > this.#revision);
    const applied = fresh.map(({ collection, key, after, isBulk }) => {
      const table = this.#tables.get(collection) as Table;
      return { table, changes: table.read(key, after, { listed: false, isBulk }) };
    });
    this.#publish(revision, applied);
  }

  /** A commit of this process need not be read back if it is the very next. Its objects share what they did not change. */
  #applyOwn(writes: readonly Written[]): void {
    if (writes[0]?.revision !== this.#revision + 1 || !this.#isListed) return;
    const applied = writes.flatMap(({ collection, key, object, isBulk }) => {
      const table = this.#tables.get(collection);
      return table ? { table, changes: table.set(key, object, { listed: false, isBulk }) } : [];
    });
    this.#publish(this.#revision + writes.length, applied);
  }

  #publish(revision: number, applied: readonly { table: Table; changes: Change[] }[]): void {
    this.#revision = revision;
    for (const { table, changes } of applied) for (const change of changes) table.announce(change);
    this.#progress.notify();
  }
}
