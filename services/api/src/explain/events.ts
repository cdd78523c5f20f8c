import type { WorkloadInputs } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { compareText, numberAt, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { QueryContext } from '../admin/context.ts';
import type { Explanation } from './explanation.ts';

const MAX_EVENTS = 30;

function describe(event: KubeObject): Explanation['events'][number] {
  const text = (field: string) => stringAt(event, field) ?? '';
  return {
    type: text('type'),
    reason: text('reason'),
    message: text('message'),
    lastTimestamp: text('lastTimestamp'),
    count: numberAt(event, 'count') ?? 1,
  };
}

/** The latest first, and each once: the same event is often recorded for both the template and its binding. */
export function eventsAbout(
  { template, binding, workload }: WorkloadInputs,
  { eventsByUid, allows }: QueryContext,
): Explanation['events'] {
  if (!allows(actionOn('list', builtIn.Event, { namespace: workload.namespace ?? 'default' }))) return [];
  const events = [binding, template]
    .flatMap((one) => eventsByUid.get(one?.metadata.uid ?? ''))
    // Times are in whole seconds, so the order of writing breaks their ties.
    .sort((a, b) => Number(b.metadata.resourceVersion) - Number(a.metadata.resourceVersion))
    .map(describe);
  return [...new Map(events.map((event) => [`${event.reason} ${event.message}`, event])).values()]
    .sort((a, b) => compareText(b.lastTimestamp, a.lastTimestamp))
    .slice(0, MAX_EVENTS);
}
