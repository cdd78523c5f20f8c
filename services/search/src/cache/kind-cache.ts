import type { CacheState } from '@flotilla/assess';
import { type Clock, hasCode, messageOf } from '@flotilla/base';
import type { MemberWatches } from '@flotilla/members';
import { Contents, type Target } from './contents.ts';
import { type Budget, type Selection, Usage } from './usage.ts';

const MAX_MESSAGE_LENGTH = 300;
/** The wait doubles each time. Only a list can show that a cluster now fits, and a list that does not is dear. */
const RETRY_MS = { failed: { first: 1000, longest: 15_000 }, overLimit: { first: 15_000, longest: 5 * 60_000 } };

export interface Health {
  readonly state: CacheState;
  readonly message?: string;
}

export interface CacheHost {
  readonly clock: Clock;
  readonly watches: MemberWatches;
  /** The cache to drop for a budget that is exceeded. */
  firstToGo(budget: Budget): KindCache | undefined;
  onHealthChange(cache: KindCache): void;
}

function describeLimit({ name, used, limits }: Budget): string {
  const limit = used.objects > limits.objects ? 'objects' : 'bytes';
  return `it does not fit in ResourceRegistry ${name}, whose limits.${limit} is ${limits[limit]}`;
}

/** The cache of one kind from one cluster. It holds all of the target's objects, or none and says why. */
export class KindCache {
  readonly usage = new Usage();
  /** When to list, for as long as it has no contents. */
  startAt = 0;
  #contents?: Contents;
  #fault?: Health;
  #failures = 0;

  constructor(
    readonly target: Target,
    private readonly host: CacheHost,
  ) {}

  /** Nothing until they have been listed. */
  get contents(): Contents | undefined {
    return this.#contents?.isListed ? this.#contents : undefined;
  }

  get isListing(): boolean {
    return this.#contents?.isListed === false;
  }

  /** A fault stands while the list is tried again, so that nothing flaps. */
  get health(): Health {
    if (!this.contents) return this.#fault ?? { state: 'Syncing' };
    const cause = this.contents.informers.find(({ staleness }) => staleness)?.staleness?.cause;
    return cause === undefined ? { state: 'Synced' } : { state: 'Stale', message: cause.slice(0, MAX_MESSAGE_LENGTH) };
  }

  select(selections: readonly Selection[]): void {
    const versionOf = (all: readonly Selection[]) => all.map((one) => `${one.budget.uid} ${one.generation}`).join();
    if (versionOf(selections) === versionOf(this.usage.selections)) return;
    this.usage.select(selections);
    if (this.#contents) {
      this.#keepWithinLimits();
    } else {
      // The edit may be the cure, so what failed before says nothing about it.
      [this.#fault, this.#failures, this.startAt] = [undefined, 0, 0];
    }
    this.host.onHealthChange(this);
  }

  /** Resolves once the first list has ended, whichever way. */
  async start(): Promise<void> {
    const contents = new Contents(this.target, this.usage, this.host.watches, (one) => this.#keepWithinLimits([one]));
    [this.#contents, this.startAt] = [contents, Infinity];
    try {
      await contents.listed();
      if (this.#contents !== contents) return;
      [this.#fault, this.#failures] = [undefined, 0];
      this.host.onHealthChange(this);
    } catch (error) {
      if (this.#contents !== contents) return;
      const state = hasCode(error, 'Forbidden', 'Unauthorized') ? 'Forbidden' : 'Failed';
      this.#drop({ state, message: messageOf(error).slice(0, MAX_MESSAGE_LENGTH) }, RETRY_MS.failed);
    }
  }

  close(): void {
    this.#contents?.close();
    this.#contents = undefined;
  }

  #keepWithinLimits(namespaces?: readonly string[]): void {
    while (this.#contents) {
      const budget = this.usage.exceeded(namespaces);
      if (!budget) return;
      const cache = this.host.firstToGo(budget) ?? this;
      cache.#drop({ state: 'OverLimit', message: describeLimit(budget) }, RETRY_MS.overLimit);
    }
  }

  #drop(fault: Health, { first, longest }: { first: number; longest: number }): void {
    this.close();
    this.#fault = fault;
    this.startAt = this.host.clock.monotonic() + Math.min(first * 2 ** this.#failures++, longest);
    this.host.onHealthChange(this);
  }
}
