// The scheduler's part in a resize.
import { type Binding, originOf, type QuotaExcess, resized, withoutProposal } from '@flotilla/kinds/binding';
import type { FleetState } from '../decision/fleet-state.ts';
import { excessOf } from './excess.ts';

/** The binding with the quotas' verdict. An admitted proposal stays for the detector to see, if it is the detector's. */
export function withVerdict(binding: Binding, quotaExceeded: QuotaExcess | undefined): Binding {
  const judged = withExcess(binding, quotaExceeded);
  if (quotaExceeded) return judged;
  return originOf(binding) === 'policy' ? resized(judged) : withoutProposal(resized(judged));
}

const withExcess = (binding: Binding, quotaExceeded: QuotaExcess | undefined): Binding =>
  quotaExceeded === binding.status?.quotaExceeded
    ? binding
    : { ...binding, status: { ...binding.status, quotaExceeded } };

/** For a binding that something else places: its proposal is judged by the shares that it has. */
export function judgedInPlace(binding: Binding, state: FleetState): Binding {
  const quotas = binding.spec.pendingResize && state.quotasOver?.(binding);
  return withVerdict(binding, quotas && excessOf(binding, resized(binding), quotas));
}
