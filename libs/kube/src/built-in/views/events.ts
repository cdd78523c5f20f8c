// An Event as events.k8s.io shows it: the same fields, some by other names.
import { microTimestamp } from '@flotilla/base';
import { filterKeys, stringAt } from '@flotilla/base/json';
import type { Conversion } from '../../kind/kind.ts';
import type { KubeObject } from '../../object.ts';
import { moved, type Renames, reversed } from './fields.ts';

const RENAMES: Renames = [
  ['regarding', 'involvedObject'],
  ['note', 'message'],
  ['reportingController', 'reportingComponent'],
  ['deprecatedSource', 'source'],
  ['deprecatedCount', 'count'],
  ['deprecatedFirstTimestamp', 'firstTimestamp'],
  ['deprecatedLastTimestamp', 'lastTimestamp'],
];

const renamed = (event: KubeObject, renames: Renames) =>
  ({ ...filterKeys(event, (key) => !renames.some(([from]) => from === key)), ...moved(event, renames) }) as KubeObject;

/** The schema requires an `eventTime`, and Python's client refuses a whole list if one event has none. */
function impliedTimeOf(event: KubeObject): string {
  const first = stringAt(event, 'firstTimestamp') ?? event.metadata.creationTimestamp;
  return microTimestamp(new Date(first ?? 0).getTime());
}

export const eventConversion: Conversion = {
  renames: RENAMES,
  show: (stored) => ({ ...renamed(stored, reversed(RENAMES)), eventTime: stored.eventTime ?? impliedTimeOf(stored) }),
  store(shown, stored) {
    const isImplied = stored && stored.eventTime === undefined && shown.eventTime === impliedTimeOf(stored);
    return { involvedObject: {}, ...renamed(shown, RENAMES), ...(isImplied && { eventTime: undefined }) };
  },
};
