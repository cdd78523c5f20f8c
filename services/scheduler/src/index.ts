import { ignoring } from '@flotilla/base';
import { type Call, type RpcClient, type RpcHost, Schedule, ScheduleMany, type wire } from '@flotilla/rpc';
import { Ownership, type Runtime } from '@flotilla/runtime';
import { scheduleBindings } from './controller.ts';
import { moveBindings } from './moves/controller.ts';
import { DEFAULT_MOVE_SETTINGS } from './moves/situation.ts';
import { rebalanceWorkloads } from './rebalancer.ts';
import { findLeader } from './rpc/leader.ts';
import { scheduleMany } from './rpc/many.ts';
import { dryRun, submission } from './rpc/schedule.ts';
import { applyTaintPolicies } from './taint-policies.ts';
import { LiveWorld } from './world/live-world.ts';

export { decide } from './decision/decide.ts';
export { worldOf } from './decision/world.ts';
export { DEFAULT_MOVE_SETTINGS, type MoveSettings } from './moves/situation.ts';

/** Room is fleet-wide, so one replica commits. The others answer dry runs and pass the rest on to it. */
export async function startScheduler(
  runtime: Runtime,
  host: RpcHost,
  rpc: RpcClient,
  settings = DEFAULT_MOVE_SETTINGS,
): Promise<void> {
  const world = await LiveWorld.open(runtime);
  const leadership = await Ownership.start(runtime, 'scheduler', 1, host.address);
  scheduleBindings(runtime, leadership, world);
  moveBindings(runtime, leadership, world, settings);
  applyTaintPolicies(runtime, leadership);
  rebalanceWorkloads(runtime, leadership);

  async function schedule(
    request: wire.ScheduleRequest,
    { id, signal, forwarded }: Call,
  ): Promise<wire.ScheduleResponse> {
    if (request.dryRun) return dryRun(runtime, world, request, signal);
    const submit = submission(runtime, world, request);
    // A lease with this replica's address that is not its own was left by a predecessor that was killed.
    const tried = new Set([host.address]);
    for (;;) {
      const leader = await findLeader(runtime, leadership, (address) => !forwarded && !tried.has(address), signal);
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
