import { jsonEqual } from '@flotilla/base/json';
import type { Binding, QuotaExcess } from '@flotilla/kinds/binding';
import { chargeOf, excessesOf, risesIn } from '@flotilla/kinds/quota';
import type { NamespaceQuotas } from '../decision/fleet-state.ts';

/**
 * Why the quotas do not let `next` replace `stored`, if they do not. A recorded excess that still holds is kept as it is,
 * or each change of use would rewrite every binding that waits.
 */
export function excessOf(
  stored: Binding | undefined,
  next: Binding,
  { quotas, used }: NamespaceQuotas,
): QuotaExcess | undefined {
  const excesses = excessesOf(quotas, used, risesIn(chargeOf(stored), chargeOf(next)));
  const recorded = stored?.status?.quotaExceeded;
  const stillHolds = recorded && excesses.some((one) => jsonEqual({ ...one, used: recorded.used }, recorded));
  return stillHolds ? recorded : excesses[0];
}
