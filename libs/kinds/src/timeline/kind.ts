import type { KubeObject, ObjectReference } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';

export const ENTRY_TYPES = [
  ...['Created', 'Edited', 'Scaled', 'Deleted', 'RebalanceRequested'],
  ...['Placed', 'Moved', 'NotScheduled', 'Evicted', 'EvictionFinished', 'EvictionCancelled', 'FailedBack', 'Withdrawn'],
  ...['Healthy', 'Unhealthy'],
  ...['Revision', 'Rollout', 'Approved', 'Paused', 'Resumed', 'Halted', 'UndoRequested', 'Undone'],
  ...['Cordoned', 'Uncordoned', 'Draining', 'Tainted', 'Untainted', 'Ready', 'NotReady'],
] as const;

/** One thing that has happened to a workload, a cluster or a policy. */
export interface TimelineEntry {
  readonly at: string;
  /** Of the write that did it. It orders the entries, whatever the clocks of their processes say. */
  readonly revision: number;
  readonly subject: ObjectReference;
  readonly type: (typeof ENTRY_TYPES)[number];
  readonly message: string;
  /** What an edit has changed. It is only for those who may read the subject. */
  readonly fields?: string;
  /** Those on whose timelines it also is. */
  readonly clusters?: readonly string[];
  /** As authenticated by the server that took the request. */
  readonly user?: string;
  readonly impersonator?: string;
  readonly service?: string;
  /** The policy or the autoscaler that the service acted for, as `Kind name`. */
  readonly onBehalfOf?: string;
}

/** The entries that one process has gathered in a moment. It never changes, so no writer waits for another. */
export interface TimelinePage extends KubeObject {
  /** All its entries are of this namespace, or of clusters, or of other cluster-scoped objects. */
  readonly scope: string;
  readonly bytes: number;
  readonly entries: readonly TimelineEntry[];
}

export const TimelinePage: Kind<TimelinePage> = {
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'TimelinePage',
  plural: 'timelinepages',
  namespaced: false,
  schema: {},
  hasStatus: false,
  isInternal: true,
};
