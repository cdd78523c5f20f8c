import { type Clock, FlotillaError, withTimeout } from '@flotilla/base';
import { LEASE_RENEWAL_MS, LEASE_TTL_MS, type Sharding } from '@flotilla/runtime';
import type { Fence } from '@flotilla/store';

/** Long enough for a dead leader's lease to run out and be taken. */
const MAX_ELECTION_MS = LEASE_TTL_MS + 2 * LEASE_RENEWAL_MS;

type Leader = { readonly is: 'here'; readonly fence: Fence } | { readonly is: 'elsewhere'; readonly address: string };

/** Waits until this replica leads, or one at an address that can be used does. */
export async function findLeader(
  clock: Clock,
  leadership: Sharding,
  isUsable: (address: string) => boolean,
  signal: AbortSignal,
): Promise<Leader> {
  function current(): Leader | undefined {
    const [fence, address] = [leadership.fenceFor(''), leadership.addressFor('')];
    if (fence) return { is: 'here', fence };
    return address && isUsable(address) ? { is: 'elsewhere', address } : undefined;
  }

  if (!current()) {
    const isElected = () => current() !== undefined;
    await withTimeout(clock, MAX_ELECTION_MS, signal, (until) => leadership.until(isElected, until)).catch(
      () => undefined,
    );
  }
  const leader = current();
  if (!leader) {
    throw new FlotillaError('ServiceUnavailable', 'no scheduler that can be reached holds the lease: try again');
  }
  return leader;
}
