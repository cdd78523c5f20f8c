import type { Action, Authorities, Caller } from '@flotilla/auth';
import type { Exclusions } from '@flotilla/kinds/template';
import type { RequestAccess } from '@flotilla/kube-server';
import type { Method } from '@flotilla/rpc';
import type { Replica, Service, StorageCaps } from '@flotilla/runtime';
import type { WorkloadTable } from '../explain/workload-table.ts';
import type { MemberReader } from '../pods/member-reader.ts';
import type { AskSearch } from '../search-cache/replicas.ts';
import type { Listers } from './listers.ts';

/** What one request is answered from. */
export interface QueryContext extends Listers {
  readonly caller: Caller;
  readonly exclusions: Exclusions;
  /** Whether the autoscaler's syncer is turned on. */
  readonly replicasSyncer?: boolean;
  readonly enforceQuotas: boolean;
  readonly storageCaps: StorageCaps;
  readonly authorities: Authorities;
  readonly now: () => number;
  /** Throws unless the caller may also do this. */
  readonly require: (action: Action) => void;
  readonly allows: (action: Action) => boolean;
  /** Each service's live replicas, from one reading of the leases. */
  readonly liveReplicas: () => Promise<(service: Service) => Replica[]>;
  /** Nothing if no replica of the service answers, or the object has just gone. */
  readonly call: <Request, Response>(
    service: Service,
    method: Method<Request, Response>,
    request: Request,
  ) => Promise<Response | undefined>;
  readonly askSearch: AskSearch;
  readonly members: MemberReader;
  /** The store's revision, once that has passed this one or the time is up. */
  readonly revisionAfter: (revision: number, timeoutMs: number) => Promise<number>;
  readonly table: WorkloadTable;
  readonly forEachInSlices: <T>(items: Iterable<T>, action: (item: T) => void, sliceMs?: number) => Promise<void>;
  /** What is wrong with the store, or about to be. */
  readonly storeWarnings: () => string[];
}

/** The part that does not depend on who asks. */
export type FleetContext = Omit<QueryContext, 'caller' | 'require' | 'allows' | 'members'>;

export interface QueryContexts {
  /** For a request. Unless `mayBeStale`, it has every write that was acknowledged. */
  readonly contextFor: (access: RequestAccess, mayBeStale?: boolean) => Promise<QueryContext>;
  readonly fleet: FleetContext;
}
