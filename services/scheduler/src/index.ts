import { FlotillaError, Scope } from '@flotilla/model';
import { type Call, type RpcClient, type RpcHost, Schedule } from '@flotilla/rpc';
import { LEASE_RENEWAL, LEASE_TTL, Ownership, type Runtime } from '@flotilla/runtime';
import { scheduleBindings } from './controller.ts';
import { dryRun, submission } from './rpc/schedule.ts';

/** Long enough for a dead leader's lease to run out and be taken. */
const LONGEST_ELECTION = LEASE_TTL + 2 * LEASE_RENEWAL;

/** Room is fleet-wide, so one replica commits. The others answer dry runs and pass the rest on to it. */
export async function startScheduler(runtime: Runtime, host: RpcHost, rpc: RpcClient): Promise<void> {
  const leadership = await Ownership.start(runtime, 'scheduler', 1, host.address);
  scheduleBindings(runtime, leadership);

  function leaderFor({ forwarded }: Call) {
    const [fence, address] = [leadership.fenceFor(''), leadership.holderOf('')?.address];
    if (fence) return { fence };
    // A lease with this replica's address that is not its own was left by a predecessor that was killed.
    return address && address !== host.address && !forwarded ? { address } : undefined;
  }

  async function elected(call: Call) {
    const patience = new Scope(call.signal);
    const cancel = runtime.clock.after(LONGEST_ELECTION, patience.end);
    await leadership.until(() => leaderFor(call) !== undefined, patience.signal).catch(() => undefined);
    cancel();
    patience.end();
    return leaderFor(call);
  }

  host.handle(Schedule, async (request, call) => {
    const { signal } = call;
    if (request.dryRun) return dryRun(runtime, request, signal);
    const submit = submission(runtime, request);
    const leader = leaderFor(call) ?? (await elected(call));
    if (!leader) throw new FlotillaError('ServiceUnavailable', 'no scheduler holds the lease: try again');
    return leader.fence
      ? submit(leader.fence, signal)
      : rpc.call(leader.address, Schedule, request, { signal, forwarded: true });
  });
}
