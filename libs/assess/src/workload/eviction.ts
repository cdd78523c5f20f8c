// A copy that is leaving its cluster, or is due to.
import { type Binding, EVICTING, EVICTING_REASONS, NEEDS_ATTENTION } from '@flotilla/kinds/binding';
import { conditionOf } from '@flotilla/kube';
import type { EvictionWait } from './reasons.ts';

export function evictionReasons(binding: Binding): EvictionWait[] {
  const evicting = conditionOf(binding, EVICTING);
  if (!evicting) return [];
  const code = EVICTING_REASONS.find((known) => known === evicting.reason) ?? 'Evicting';
  // An eviction that is only set for some time to come leaves the workload healthy until then.
  const isUnderWay = evicting.status === 'True' || code === 'RateLimited';
  const state = NEEDS_ATTENTION.includes(code) ? 'Blocked' : isUnderWay ? 'Progressing' : 'Healthy';
  return [{ state, code, message: evicting.message }];
}
