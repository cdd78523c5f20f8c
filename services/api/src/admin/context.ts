// Wires the admin queries to the cache, the leases and the other services.
import type { Action, Authorizer, Caller } from '@flotilla/auth';
import { ignoring, pause, withTimeout } from '@flotilla/base';
import type { Exclusions } from '@flotilla/kinds/template';
import type { RequestAccess } from '@flotilla/kube-server';
import type { Method, RpcClient } from '@flotilla/rpc';
import { type Ports, type Replica, replicasOf, type Service, type StorageCaps } from '@flotilla/runtime';
import { assessAhead } from '../explain/assessor.ts';
import { StateCache } from '../explain/state-cache.ts';
import type { MemberReader } from '../pods/member-reader.ts';
import type { AskSearch } from '../search-cache/replicas.ts';
import { type Listers, openListers } from './listers.ts';

/** An answer that is to say why nothing happens must not hang on the service that is the cause. */
const RPC_TIMEOUT_MS = 3000;
const ASSESS_AHEAD_MS = 5000;

/** What one request is answered from. */
export interface QueryContext extends Listers {
  readonly caller: Caller;
  readonly exclusions: Exclusions;
  /** Whether the autoscaler's syncer is turned on. */
  readonly replicasSyncer?: boolean;
  readonly enforceQuotas: boolean;
  readonly storageCaps: StorageCaps;
  /** The certificate of the control plane's authority. */
  readonly ca: string;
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
  readonly states: StateCache;
}

/** The part that does not depend on who asks. */
export type FleetContext = Omit<QueryContext, 'caller' | 'require' | 'allows' | 'members'>;

export interface QueryContexts {
  /** For a request. Unless `mayBeStale`, it has every write that was acknowledged. */
  readonly contextFor: (access: RequestAccess, mayBeStale?: boolean) => Promise<QueryContext>;
  readonly fleet: FleetContext;
}

export function openQueryContexts(
  { cache, clock, objects, tasks }: Ports<'cache' | 'clock' | 'objects' | 'tasks'>,
  authorizer: Authorizer,
  rpc: RpcClient,
  membersFor: (access: RequestAccess) => MemberReader,
  {
    exclusions,
    replicasSyncer,
    enforceQuotas,
    ca,
    storageCaps,
    askSearch,
  }: Pick<QueryContext, 'exclusions' | 'replicasSyncer' | 'enforceQuotas' | 'ca' | 'storageCaps' | 'askSearch'>,
): QueryContexts {
  const shutdown = tasks.signal;
  async function liveReplicas() {
    const leases = await objects.store.leases();
    return (service: Service) => replicasOf(service, leases);
  }

  /** Nothing if the time runs out. */
  const within = <T>(timeoutMs: number, task: (signal: AbortSignal) => Promise<T>) =>
    withTimeout(clock, timeoutMs, shutdown, (signal) =>
      task(signal).catch((error: unknown) => {
        if (!signal.aborted) throw error;
        return undefined;
      }),
    );

  const listers = openListers(cache);
  const shared: FleetContext = {
    ...listers,
    exclusions,
    replicasSyncer,
    enforceQuotas,
    ca,
    storageCaps,
    now: () => clock.now(),
    liveReplicas,
    askSearch,
    states: new StateCache(listers),
    async call(service, method, request) {
      for (const { address = '' } of (await liveReplicas())(service)) {
        const answer = await within(RPC_TIMEOUT_MS, (signal) => rpc.call(address, method, request, { signal })).catch(
          ignoring('ServiceUnavailable', 'NotFound'),
        );
        if (answer) return answer;
      }
      return undefined;
    },
    async revisionAfter(revision, timeoutMs) {
      await within(timeoutMs, (signal) => cache.reached(revision + 1, signal));
      return cache.revision;
    },
  };
  // It only saves time. If it fails, as without a store, the next request meets the same error and reports it.
  tasks.every(ASSESS_AHEAD_MS, () => assessAhead(shared, () => pause(clock, 0, shutdown)).catch(() => undefined));
  const contextFor: QueryContexts['contextFor'] = async (access, mayBeStale) => {
    // So that a client sees its own writes.
    if (!mayBeStale) await cache.sync(shutdown);
    return {
      ...shared,
      caller: access.caller,
      members: membersFor(access),
      require: (action) => access.require(action),
      allows: (action) => authorizer.allows(access.caller, action),
    };
  };
  return { contextFor, fleet: shared };
}
