import { jsonEqual } from '@flotilla/base/json';
import { type Binding, bindingKindOf } from '@flotilla/kinds/binding';
import type { KubeEvent } from '@flotilla/kube';
import type { ReconcileContext } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { SchedulerCache } from './cache/scheduler-cache.ts';
import { eventsOf } from './record.ts';

/** Call it in the same turn as the decision, or another could be given the same room or the same part of a quota. */
export async function commitDecision(
  state: SchedulerCache,
  stored: Binding,
  decided: Binding,
  events: readonly KubeEvent[],
  { commit }: ReconcileContext,
): Promise<void> {
  if (jsonEqual(stored, decided)) return;
  const forget = state.assume(decided);
  const effects = [put(bindingKindOf(stored.metadata), stored, decided), ...events, ...eventsOf(stored, decided)];
  const cached = commit([...state.enforcer.conditionsFor(stored, decided), ...effects]);
  state.enforcer.assume(stored, decided, cached);
  await cached.finally(forget);
}
