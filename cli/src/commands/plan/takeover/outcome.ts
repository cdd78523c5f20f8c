// What comes of a new copy that meets an object of its name.
import { type Difference, numberAt, own } from '@flotilla/base/json';
import { sentOnTakeover } from '@flotilla/delivery/preview';
import { isNamespace, retainsReplicas } from '@flotilla/kinds/template';
import { Mark } from '@flotilla/kinds/work';
import { isTerminating, keyIn, type KubeObject } from '@flotilla/kube';
import { hasFinished } from '@flotilla/rules/copies';
import type { Arrival } from './arrivals.ts';
import { differencesFromLive } from './compare.ts';
import { immutableAmong, podsOf, restartsPods } from './pods.ts';

export interface Existing {
  /** `kept` is a namespace that stays the member's own, and with `unknown` the member could not be read. */
  readonly outcome: 'takeover' | 'refused' | 'kept' | 'unknown';
  /** For all but a takeover. */
  readonly message?: string;
  /** From what is on the member. */
  readonly differences: readonly Difference[];
  /** Pods. Both are absent if they cannot be counted. */
  readonly stopped?: number;
  readonly restarted?: number;
}

export interface Encounter {
  readonly existing: Existing;
  readonly before?: number;
  readonly after?: number;
}

interface Circumstances {
  readonly controlPlane?: string;
  readonly isAutoscaled: boolean;
}

const mayOverwrite = ({ metadata }: KubeObject) => own(metadata.annotations, Mark.conflictResolution) === 'overwrite';

/** Its Work has lost track of it, and takes it back whatever the policy says. */
const isOurs = ({ metadata: { annotations } }: KubeObject, workKey: string, controlPlane: string | undefined) =>
  own(annotations, Mark.controlPlane) === controlPlane &&
  keyIn(annotations, { namespace: Mark.workNamespace, name: Mark.workName }) === workKey;

/** Nothing for a namespace that would be left alone if it were there. */
export function unread({ manifest, replicas }: Arrival, why: string): Encounter | undefined {
  if (isNamespace(manifest) && !mayOverwrite(manifest)) return undefined;
  const message = `what is there could not be read: ${why}`;
  return { before: undefined, after: replicas, existing: { outcome: 'unknown', message, differences: [] } };
}

function untouched(live: KubeObject, outcome: 'refused' | 'kept', message: string, differences: Difference[] = []) {
  const pods = podsOf(live);
  return { before: pods, after: pods, existing: { outcome, message, differences, stopped: 0, restarted: 0 } };
}

function replicasAfter({ manifest, replicas }: Arrival, before: number | undefined, isAutoscaled: boolean) {
  // An autoscaler stands still at zero, so zero is ours to set and to undo.
  const isLeftToMember = retainsReplicas(manifest) || (isAutoscaled && replicas !== 0 && before !== 0);
  return isLeftToMember ? before : (numberAt(manifest, 'spec', 'replicas') ?? replicas ?? before);
}

/** Nothing if the object is on its way out, since the copy is then made afresh. */
export function encounterOf(
  arrival: Arrival,
  live: KubeObject,
  { controlPlane, isAutoscaled }: Circumstances,
): Encounter | undefined {
  const { manifest, workKey } = arrival;
  if (!mayOverwrite(manifest) && !isOurs(live, workKey, controlPlane)) {
    return isNamespace(manifest)
      ? untouched(live, 'kept', "it is already there, and stays the member's own")
      : untouched(live, 'refused', 'would be refused: it is already there, and conflictResolution is Abort');
  }
  if (isTerminating(live)) return undefined;
  const differences = differencesFromLive(live, sentOnTakeover(manifest, live));
  const immutable = immutableAmong(differences, live);
  if (immutable) return untouched(live, 'refused', `would be refused: ${immutable} cannot be changed`, differences);

  const before = podsOf(live);
  const after = hasFinished(live) ? before : replicasAfter(arrival, before, isAutoscaled);
  // It has replicas, in a place that only a script knows.
  if (before === undefined && after !== undefined) {
    const counts = differences.length === 0 && { stopped: 0, restarted: 0 };
    return { before: counts ? after : undefined, after, existing: { outcome: 'takeover', differences, ...counts } };
  }
  const [was = 0, is = 0] = [before, after];
  const restarted = restartsPods(differences, manifest) ? Math.min(was, is) : 0;
  return { before, after, existing: { outcome: 'takeover', differences, stopped: Math.max(was - is, 0), restarted } };
}
