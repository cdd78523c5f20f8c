// What a run records, and the checks read. Times are milliseconds since 1970.
//
// Every attempt at a write adds an annotation of its own, its mark, and none is ever removed. So an object shows all the
// writes that it has had, and one that was lost shows even after later ones.
import { digestOf } from '@flotilla/base';
import { keyOf, revisionOf } from '@flotilla/kube';

const MARK_PREFIX = 'chaos.test/';

export const newHistory = () => ({
  /**
   * `{ mark, verb, key, via, sentAt, endedAt, outcome, answer, reply?, intent? }`. The outcome is `acknowledged`, `refused` or
   * `unknown`, and the reply is an observation. An intent, `{ workload, members }`, says where a workload is wanted from then on.
   */
  writes: [],
  /** `{ watcher, kind, revision, listed, events, expired }`: a list, and all that was watched from it over any connection. */
  watches: [],
  /** The same for the bindings under a quota, with the `cpu` of each, and for Clusters, with `isReady` and `seenAt`. */
  quotaWatches: [],
  clusterWatches: [],
  /** `{ member, key, at }`, from the members' audit logs. */
  deletions: [],
  /** Sightings of what the control plane held at the end. */
  final: [],
  /** `{ key, verb, value, expected, via, sentAt, endedAt, outcome, answer, read?, isInDoubt }`, on objects that clients share. */
  operations: [],
  /** `{ name, completions, startedAt, endedAt, copies }`, with `{ member, succeeded }` for each copy by its uid. */
  jobs: [],
  /** `{ member, image, at }`: when a member was sent a version of the release, and when its pods became ready. */
  arrivals: [],
  readiness: [],
  /** By member, `{ sentAt, storedAt }` for each count of ready replicas that its copy has had, from 0. */
  counts: {},
  /** `{ member, health, count, sentAt, endedAt }`: what the control plane said of that copy. */
  reports: [],
  /** `{ faults, recovery, wellAt }`. A fault `excuses` the replicas of the API that may fail from its start until `wellAt`. */
  waves: [],
});

export const annotationsFor = (mark) => ({ [MARK_PREFIX + mark]: '' });

export const marksOn = ({ metadata: { annotations = {} } }) =>
  Object.keys(annotations)
    .filter((name) => name.startsWith(MARK_PREFIX))
    .map((name) => name.slice(MARK_PREFIX.length));

export const historyKeyOf = ({ kind, metadata }) => `${kind}/${keyOf(metadata)}`;

/** A Deployment is shown with a default strategy, which is not stored, and which the released version does not show. */
const asStored = (object) => ({ ...object, spec: { ...object.spec, strategy: undefined } });

export const versionOf = (object) => ({
  key: historyKeyOf(object),
  revision: revisionOf(object),
  digest: digestOf(asStored(object)),
});

export const observationOf = (object) => ({ ...versionOf(object), marks: marksOn(object) });
