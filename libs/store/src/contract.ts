/** A value, and the revision of the write that stored it. */
export interface Entry {
  readonly key: string;
  readonly revision: number;
  readonly value: string;
}

/** The revision that a key has while it holds nothing. */
export const ABSENT = 0;

export type Step = { readonly collection: string; readonly key: string; readonly expected: number } & (
  { readonly action: 'put'; readonly value: string } | { readonly action: 'delete' | 'check' }
);

export type CommitResult =
  /** The writes took consecutive revisions, in their order, ending at this one. */
  | { readonly outcome: 'committed'; readonly revision: number }
  /** The step at this index did not find the revision that it expected. Nothing was written. */
  | { readonly outcome: 'conflict'; readonly index: number };

export interface Change {
  readonly collection: string;
  readonly key: string;
  readonly revision: number;
  readonly before?: Entry;
  readonly after?: Entry;
}

/** Whole transactions, in order. Nothing else has happened to the collections asked for up to `revision`. */
export interface Batch {
  readonly revision: number;
  readonly changes: readonly Change[];
}

export interface KeyRange {
  readonly prefix: string;
  /** Only keys that sort after this one. */
  readonly after: string;
  readonly limit: number;
}

export interface Page {
  readonly revision: number;
  readonly entries: readonly Entry[];
  readonly more: boolean;
}

export interface Holder {
  readonly id: string;
  /** What it publishes to the other holders, as of its last renewal. */
  readonly note: string;
}

/** Proof of one unbroken term of a lease: a fencing token. */
export interface Fence {
  readonly name: string;
  readonly token: string;
}

export interface Lease extends Fence {
  readonly holder: Holder;
  /** Returned once, to a holder that takes back a lease that ran out and that no one else has had: its token then. */
  readonly resumes?: string;
}

/**
 * Revisions only grow, and are never reused. Reading from a revision that the log no longer covers, or from before the
 * store was restarted, failed over or restored, throws `Expired`: list again.
 */
export interface Store {
  revision(): Promise<number>;
  get(collection: string, key: string): Promise<Entry | undefined>;
  /** Entries in key order as they were at one revision, by default the current one. */
  list(collection: string, options?: Partial<KeyRange> & { readonly revision?: number }): Promise<Page>;
  /** Takes all of the steps or none. Throws `Fenced` if the fence has lapsed. With no steps, it tests the store. */
  commit(steps: readonly Step[], fence?: Fence): Promise<CommitResult>;
  /**
   * Every change after a revision, once and in order. A batch with no changes reports progress elsewhere. A follower that
   * also learns of changes in another way can say how far it has come, and is spared those.
   */
  follow(
    collections: readonly string[],
    after: number,
    signal: AbortSignal,
    knownUpTo?: () => Promise<number>,
  ): AsyncIterable<Batch>;
  /** Renews or takes those of `names` that it can, gives up the holder's others, and returns every live lease. */
  holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]>;
  leases(): Promise<Lease[]>;
  close(): Promise<void>;
}
