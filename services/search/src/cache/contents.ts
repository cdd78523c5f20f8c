import { Scope } from '@flotilla/base';
import type { Registration } from '@flotilla/kinds/resource-registry';
import { keyOf, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { type Informer, pathOf } from '@flotilla/kube-client';
import type { MemberWatches } from '@flotilla/members';
import { Packer } from './packer.ts';
import { type Entry, SortedEntries } from './sorted-entries.ts';
import { isWellNamed, trimmed } from './trim.ts';
import { covers, type Usage } from './usage.ts';

/** One kind on one cluster. */
export interface Target extends Registration {
  readonly cluster: string;
  readonly kind: Kind;
  /** What to watch. An empty one stands for the whole cluster. */
  readonly watchedNamespaces: readonly string[];
}

/** A target's objects, from one first list until it is closed. */
export class Contents {
  readonly entries = new SortedEntries();
  readonly packer: Packer;
  readonly informers: readonly Informer<Entry>[];
  readonly #scope = new Scope();

  constructor(
    private readonly target: Target,
    private readonly usage: Usage,
    watches: MemberWatches,
    /** Is called as each object comes, during a list too. It may close this. */
    private readonly onGrowth: (namespace: string) => void,
  ) {
    this.packer = new Packer(target.kind);
    this.informers = target.watchedNamespaces.map((namespace) => this.#follow(namespace, watches));
  }

  get isListed(): boolean {
    return this.informers.every(({ isListed }) => isListed);
  }

  /** It throws if a first list fails. */
  async listed(): Promise<void> {
    await Promise.all(this.informers.map((informer) => informer.read(this.#scope.signal)));
  }

  close(): void {
    this.#scope.end();
    this.usage.clear();
  }

  #follow(namespace: string, watches: MemberWatches): Informer<Entry> {
    const { cluster, kind } = this.target;
    const scope = namespace ? { namespaces: [namespace] } : this.target;
    // The informer hands a list over only once it is whole, but its objects take memory from the moment they come.
    const unconfirmed = new Map<string, Entry>();

    const reduce = (object: KubeObject, earlier: Entry | undefined) => {
      if (this.#scope.ended() || !isWellNamed(kind, object)) return undefined;
      if (!covers(scope, object.metadata.namespace ?? '')) return undefined;
      const key = keyOf(object.metadata);
      const entry = this.#store(object, earlier ?? unconfirmed.get(key));
      if (!earlier) unconfirmed.set(key, entry);
      return entry;
    };
    const onChange = (before: Entry | undefined, after: Entry | undefined) => {
      if (before && !after) {
        this.entries.remove(before);
        this.#release(before);
      } else if (after && !before) {
        this.entries.add(after);
        unconfirmed.delete(keyOf(after));
      }
    };
    // What a whole list leaves came from an earlier one that failed, and has since been deleted.
    const onListed = () => {
      for (const entry of unconfirmed.values()) this.#release(entry);
      unconfirmed.clear();
    };
    return watches(cluster, { path: pathOf(kind, { namespace }), reduce, onChange, onListed }, this.#scope.signal);
  }

  /** An entry is changed in place, so that listing again never holds two copies. */
  #store(object: KubeObject, existing: Entry | undefined): Entry {
    const packed = this.packer.pack(trimmed(this.target.kind, this.target.cluster, object));
    const { namespace = '', name } = object.metadata;
    this.usage.charge(namespace, { objects: existing ? 0 : 1, bytes: packed.bytes - (existing?.packed.bytes ?? 0) });
    const entry = existing ?? { namespace, name, packed };
    if (existing) this.entries.update(existing, packed);
    this.onGrowth(namespace);
    return entry;
  }

  #release({ namespace, packed }: Entry): void {
    if (!this.#scope.ended()) this.usage.charge(namespace, { objects: -1, bytes: -packed.bytes });
  }
}
