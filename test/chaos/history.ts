// What a run records, and the checks read. Times are milliseconds since 1970.
//
// Every attempt at a write adds an annotation of its own, its mark, and none is ever removed. So an object shows all the
// writes that it has had, and one that was lost shows even after later ones.
import { digestOf } from '@flotilla/base';
import { keyOf, revisionOf } from '@flotilla/kube';

const MARK_PREFIX = 'chaos.test/';

export const newHistory = () => ({
  /**
   * `{ mark, verb, key, sentAt, endedAt, outcome, answer, reply?, intent? }`. The outcome is `acknowledged`, `refused` or
   * `unknown`, and the reply is an observation. An intent, `{ workload, members }`, says where a workload is wanted from then on.
   */
  writes: [],
  /** `{ watcher, kind, revision, listed, events, expired }`: a list, and all that was watched from it over any connection. */
  watches: [],
  /** `{ member, key, at }`, from the members' audit logs. */
  deletions: [],
  /** Sightings of what the control plane held at the end. */
  final: [],
});

export const annotationsFor = (mark) => ({ [MARK_PREFIX + mark]: '' });

export const marksOn = ({ metadata: { annotations = {} } }) =>
  Object.keys(annotations)
    .filter((name) => name.startsWith(MARK_PREFIX))
    .map((name) => name.slice(MARK_PREFIX.length));

export const historyKeyOf = ({ kind, metadata }) => `${kind}/${keyOf(metadata)}`;

export const versionOf = (object) => ({
  key: historyKeyOf(object),
  revision: revisionOf(object),
  digest: digestOf(object),
});

export const observationOf = (object) => ({ ...versionOf(object), marks: marksOn(object) });
