// A binding that a quota keeps from being placed, or from growing.
import type { Binding } from '@flotilla/kinds/binding';
import { withUse } from '@flotilla/kinds/quota';
import type { WorkloadInputs } from './inputs.ts';
import type { Reason } from './reasons.ts';

export function quotaReasons({ spec, status }: Binding, { quotaUse }: WorkloadInputs): Reason[] {
  const recorded = status?.quotaExceeded;
  if (!recorded) return [];
  const excess = quotaUse ? withUse(recorded, quotaUse) : recorded;
  const refused = spec.pendingResize ? 'Edit' : spec.clusters ? 'Growth' : 'Placement';
  return [{ state: 'Blocked', code: 'QuotaExceeded', excess, refused }];
}
