import type { KubeObject } from '@flotilla/kube';

/** An object, and the revision of the write that stored it. It is frozen, and has that revision as its resourceVersion. */
export interface Entry {
  readonly key: string;
  readonly revision: number;
  readonly value: KubeObject;
}

/** The revision that a key has while it holds nothing. */
export const ABSENT = 0;

export type Step = {
  readonly collection: string;
  readonly key: string;
  readonly expected: number;
  /** It is one of many that a single cause has led to. Followers may put off what they do about it. */
  readonly isBulk?: boolean;
  /** A store that is full takes less from users than from services. */
  readonly isByUser?: boolean;
} &
  /** With `previous`, the value at the expected revision, only what differs from that need be written. */
  (
    | { readonly action: 'put'; readonly value: KubeObject; readonly previous?: KubeObject }
    | { readonly action: 'delete' | 'check' }
    /** A check that a later write of the status alone does not fail. */
    | { readonly action: 'checkSpec' }
  );

export const isWrite = ({ action }: Step): boolean => action === 'put' || action === 'delete';

export type CommitResult =
  /** The writes took consecutive revisions, in their order, ending at this one. */
  | { readonly outcome: 'committed'; readonly revision: number }
  /** The step at this index did not find the revision that it expected. Nothing was written. */
  | { readonly outcome: 'conflict'; readonly index: number };

export interface Change {
  readonly collection: string;
  readonly key: string;
  readonly revision: number;
  readonly isBulk: boolean;
  /** Left out for a follower that has `held`. */
  readonly before?: Entry;
  readonly after?: Entry;
}

/** Whole transactions, in order. Nothing else has happened to the collections asked for up to `revision`. */
export interface Batch {
  readonly revision: number;
  readonly changes: readonly Change[];
}

/** What a follower can say of itself, to be sent less. */
export interface Follower {
  /** It may still get other keys. */
  wants?(this: void, collection: string, key: string): boolean;
  /** The whole object that it has under a key, if any. */
  held?(this: void, collection: string, key: string): KubeObject | undefined;
  /** How far it has come by learning of changes in another way. */
  knownUpTo?(this: void): Promise<number>;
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

/** How the store was a moment ago. The texts are for users. */
export interface StoreHealth {
  readonly roundTripMs?: number;
  /** Why it takes no writes. */
  readonly fault?: string;
  /** It answers, but too late for the services to work. */
  readonly tooSlow?: string;
  /** It works, and is running out of room. */
  readonly warnings: readonly string[];
}

/**
 * Revisions only grow, and are never reused. Reading from a revision that the log no longer covers, or from before the
 * store was restarted, failed over or restored, throws `Expired`: list again.
 */
export interface Store {
  /** A store in memory has none. */
  readonly health?: StoreHealth;
  /**
   * Only a store that waits for replicas has it. Call it before reading, and what it returns afterwards. That throws unless what
   * was read was current and will outlast a failover, and unless the fence, if one is given, still holds.
   */
  readonly beginRead?: () => (fence?: Fence) => Promise<void>;
  revision(): Promise<number>;
  get(collection: string, key: string): Promise<Entry | undefined>;
  /** Entries in key order as they were at one revision, by default the current one. */
  list(collection: string, options?: Partial<KeyRange> & { readonly revision?: number }): Promise<Page>;
  /** Takes all of the steps or none. Throws `Fenced` if the fence has lapsed. With no steps, it tests the store. */
  commit(steps: readonly Step[], fence?: Fence): Promise<CommitResult>;
  /** Every change after a revision, once and in order. A batch with no changes reports progress elsewhere. */
  follow(collections: readonly string[], after: number, signal: AbortSignal, follower?: Follower): AsyncIterable<Batch>;
  /** Renews or takes those of `names` that it can, gives up the holder's others, and returns every live lease. */
  holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]>;
  leases(): Promise<Lease[]>;
  /** Calls back soon after any holder has given a lease up. It is a hint, which may be missed or repeated. */
  onLeaseReleased(listener: () => void, signal: AbortSignal): void;
  close(): Promise<void>;
}
