import type { Lister } from '@flotilla/controller';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { Work } from '@flotilla/kinds/work';
import type { KubeEvent } from '@flotilla/kube';

/** The Works of one cluster. */
export interface WorkSource {
  readonly works: Lister<Work>;
  /** The records of Works that have gone, and whose copies may still turn up. */
  readonly withdrawals: Lister<Work>;
  /** Those that are of the Work with this key. */
  withdrawalsOf(workKey: string): readonly Work[];
  /** Has the one Cluster, which says whether it is ready and what it serves. */
  readonly clusters: Lister<Cluster>;
  /** The id with which copies are marked. It throws while that is not known. */
  controlPlane(): string;
}

/** Where the outcome of one reconcile goes. A write fails with `Conflict` if the Work is no longer as it was read. */
interface StatusSink {
  /** The events are recorded only if the status is new. */
  report(work: Work, status: Work['status'], events: readonly KubeEvent[]): Promise<void>;
  /** Lets a deleted Work go, now that its copies have, and keeps this record of it. */
  release(work: Work, withdrawal: Work | undefined): Promise<void>;
  readonly recordEvent: (event: KubeEvent) => void;
}

/** The right to write to the cluster. */
interface DeliveryLease {
  /** Throws if it has run out. Nothing fences a write to a member, so each comes right after this. */
  readonly check: () => void;
  /** Throws if a failover of the store could still take back the lease or a Work. */
  readonly confirm?: () => Promise<void>;
}

/** What each reconcile is given. */
export interface DeliveryContext {
  readonly sink: StatusSink;
  readonly lease: DeliveryLease;
  /** Its signal is dear to make, and most reconciles need none. */
  readonly deadline: { readonly signal: AbortSignal };
  /** The Work is one of many that are due for the same cause. */
  readonly isBulk: boolean;
}
