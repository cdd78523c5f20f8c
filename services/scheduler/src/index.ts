// The scheduler decides where each binding goes, and when it must move.
import { authorOf } from '@flotilla/auth';
import { ignoring } from '@flotilla/base';
import type { Reservation } from '@flotilla/kinds/binding';
import { type Call, type RpcClient, type RpcHost, Schedule, ScheduleMany, type wire } from '@flotilla/rpc';
import { BulkWrites, openStorageCaps, type Ports, type StorageSettings } from '@flotilla/runtime';
import { SchedulerCache } from './cache/scheduler-cache.ts';
import { DEFAULT_MOVE_SETTINGS, type MoveSettings } from './moves/context.ts';
import { movesController } from './moves/controller.ts';
import { QuotaEnforcer } from './quotas/enforcer.ts';
import { rebalancersController } from './rebalancers/controller.ts';
import { remediesController } from './remedies/controller.ts';
import { findLeader } from './rpc/leader.ts';
import { scheduleMany } from './rpc/many.ts';
import { dryRun, type SchedulerPorts, submission } from './rpc/schedule.ts';
import { schedulingController } from './scheduling/controller.ts';
import { taintPoliciesController } from './taint-policies/controller.ts';

export { decide } from './decision/decide.ts';
export { fleetStateOf } from './decision/fleet-state.ts';
export { DEFAULT_MOVE_SETTINGS, type MoveSettings } from './moves/context.ts';

/** Room is fleet-wide, so one replica commits. The others answer dry runs and pass the rest on to it. */
export async function startScheduler(
  ports: SchedulerPorts & Ports<'controllers' | 'log' | 'metrics'>,
  host: RpcHost,
  rpc: RpcClient,
  settings: MoveSettings & StorageSettings & { readonly enforceQuotas?: boolean } = DEFAULT_MOVE_SETTINGS,
  /** For a plan of some namespaces: the room that the others have taken. */
  reserved: readonly Reservation[] = [],
): Promise<void> {
  const { cache, clock } = ports;
  const storageCaps = openStorageCaps(ports, settings);
  const state = await SchedulerCache.open(ports, new QuotaEnforcer(ports, settings.enforceQuotas ?? true), reserved);
  const manager = await ports.controllers.start('scheduler', { partitions: 1, address: host.address });
  manager.add(schedulingController(state));
  manager.add(movesController(ports, state, settings));
  manager.add(taintPoliciesController(cache));
  manager.add(remediesController(cache));
  manager.add(rebalancersController(cache, clock));

  const bulkWrites = new BulkWrites(clock);
  async function schedule(
    request: wire.ScheduleRequest,
    { id, signal, forwarded, caller }: Call,
  ): Promise<wire.ScheduleResponse> {
    if (request.dryRun) return dryRun(ports, state, storageCaps, request, signal);
    const submit = submission(ports, state, storageCaps, request, {
      isBulk: bulkWrites.count('', request.binding?.metadata?.namespace),
      // Another replica passes a call on with the services' own token.
      author: caller.isService ? { service: 'scheduler' } : authorOf(caller),
    });
    // A lease with this replica's address that is not its own was left by a predecessor that was killed.
    const tried = new Set([host.address]);
    for (;;) {
      const leader = await findLeader(clock, manager.sharding, (address) => !forwarded && !tried.has(address), signal);
      if (leader.is === 'here') return submit(leader.fence, signal);
      // If the leader has died, its successor gets the request, which does no harm if it arrives twice.
      const response = await rpc
        .call(leader.address, Schedule, request, { id, signal, forwarded: true })
        .catch(ignoring('ServiceUnavailable'));
      if (response) return response;
      tried.add(leader.address);
    }
  }

  host.handle(Schedule, schedule);
  host.handleStream(ScheduleMany, (requests, call) => scheduleMany(schedule, requests, call));
}
