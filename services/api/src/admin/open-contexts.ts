// Wires the admin queries to the cache, the leases and the other services.
import type { Authorizer } from '@flotilla/auth';
import { ignoring, withTimeout } from '@flotilla/base';
import { forEachInSlices } from '@flotilla/kube-client';
import type { RequestAccess } from '@flotilla/kube-server';
import type { RpcClient } from '@flotilla/rpc';
import { type Ports, replicasOf, type Service } from '@flotilla/runtime';
import { assessAhead } from '../explain/assessor.ts';
import { WorkloadTable } from '../explain/workload-table.ts';
import type { MemberReader } from '../pods/member-reader.ts';
import type { FleetContext, QueryContext, QueryContexts } from './context.ts';
import { openListers } from './listers.ts';

/** An answer that is to say why nothing happens must not hang on the service that is the cause. */
const RPC_TIMEOUT_MS = 3000;
const ASSESS_AHEAD_MS = 5000;

export function openQueryContexts(
  { cache, clock, objects, tasks }: Ports<'cache' | 'clock' | 'objects' | 'tasks'>,
  authorizer: Authorizer,
  rpc: RpcClient,
  membersFor: (access: RequestAccess) => MemberReader,
  {
    exclusions,
    replicasSyncer,
    enforceQuotas,
    authorities,
    storageCaps,
    askSearch,
  }: Pick<
    QueryContext,
    'exclusions' | 'replicasSyncer' | 'enforceQuotas' | 'authorities' | 'storageCaps' | 'askSearch'
  >,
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
    authorities,
    storageCaps,
    now: () => clock.now(),
    liveReplicas,
    askSearch,
    table: new WorkloadTable(listers),
    forEachInSlices: (...rest) => forEachInSlices(clock, shutdown, ...rest),
    storeWarnings() {
      const { fault, tooSlow, warnings = [] } = objects.store.health ?? {};
      return [fault ?? [], tooSlow ?? [], warnings].flat();
    },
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
  tasks.every(ASSESS_AHEAD_MS, () => assessAhead(shared).catch(() => undefined));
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
