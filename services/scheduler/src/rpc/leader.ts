import { FlotillaError, Scope } from '@flotilla/base';
import { LEASE_RENEWAL, LEASE_TTL, type Ownership, type Runtime } from '@flotilla/runtime';
import type { Fence } from '@flotilla/store';

/** Long enough for a dead leader's lease to run out and be taken. */
const LONGEST_ELECTION = LEASE_TTL + 2 * LEASE_RENEWAL;

type Leader = { readonly is: 'here'; readonly fence: Fence } | { readonly is: 'elsewhere'; readonly address: string };

/** Waits until this replica leads, or one at an address that can be used does. */
export async function findLeader(
  { clock }: Runtime,
  leadership: Ownership,
  isUsable: (address: string) => boolean,
  signal: AbortSignal,
): Promise<Leader> {
  function current(): Leader | undefined {
    const [fence, address] = [leadership.fenceFor(''), leadership.addressFor('')];
    if (fence) return { is: 'here', fence };
    return address && isUsable(address) ? { is: 'elsewhere', address } : undefined;
  }

  if (!current()) {
    const patience = new Scope(signal);
    const cancel = clock.after(LONGEST_ELECTION, patience.end);
    await leadership.until(() => current() !== undefined, patience.signal).catch(() => undefined);
    cancel();
    patience.end();
  }
  const leader = current();
  if (!leader) {
    throw new FlotillaError('ServiceUnavailable', 'no scheduler that can be reached holds the lease: try again');
  }
  return leader;
}
