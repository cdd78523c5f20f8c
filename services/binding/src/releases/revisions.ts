// The revisions of a release. Each lists one content for each of its objects.
import { exactTimestamp, parseDuration, timestamp } from '@flotilla/base';
import { filterKeys, jsonEqual, own } from '@flotilla/base/json';
import type { ReleaseHistory, ReleaseRevision } from '@flotilla/kinds/rollout-history';
import type { StringMap } from '@flotilla/kube';
import {
  AS_FOUND,
  latestOf,
  provedOf,
  staysUndone,
  undoTargetIn,
  withComeback,
  withLatestUndone,
} from '../rollouts/revisions.ts';

const DEFAULT_SETTLE = '2s';
/** Edits that never stop become a revision after this many times the settling time. */
const MAX_SETTLE_PERIODS = 10;

export type Objects = ReleaseRevision['objects'];

/** What a member's own history has. */
export interface Contents {
  readonly ids: readonly string[];
  readonly found?: string;
}

export const revisionOn = (
  { revisions, clusters }: Pick<ReleaseHistory, 'revisions' | 'clusters'>,
  cluster: string,
): ReleaseRevision => revisions.find(({ number }) => number === own(clusters, cluster)) ?? provedOf(revisions);

export const beforeAnything = (now: number): ReleaseRevision[] => [
  { number: 0, createdAt: timestamp(now), cause: AS_FOUND, completed: true, objects: {} },
];

/** Joining and leaving are no change. An object that was already running is in every revision, and one that has left in none. */
export function withMembers(
  revisions: readonly ReleaseRevision[],
  members: ReadonlyMap<string, Contents>,
): ReleaseRevision[] {
  const kept = revisions.map(({ objects, ...revision }) => ({
    ...revision,
    objects: filterKeys(objects, (key) => members.get(key)?.ids.includes(objects[key] ?? '') === true),
  }));
  const joining = [...members].flatMap(([key, { found }]) =>
    found && !kept.some(({ objects }) => own(objects, key)) ? [[key, found] as const] : [],
  );
  return kept.map((one) => ({
    ...one,
    number: one.number === 0 && kept.length === 1 && joining.length > 0 ? 1 : one.number,
    objects: { ...one.objects, ...Object.fromEntries(joining) },
  }));
}

export function withUndo(
  revisions: readonly ReleaseRevision[],
  steering: StringMap | undefined,
  now: number,
): readonly ReleaseRevision[] {
  const target = undoTargetIn(revisions, steering);
  return target?.number ? withComeback(withLatestUndone(revisions, now), target, now) : revisions;
}

export function gatheringOf(
  before: ReleaseHistory['gathering'],
  hasChanged: boolean,
  now: number,
): ReleaseHistory['gathering'] {
  return hasChanged ? { from: before?.from ?? exactTimestamp(now), to: exactTimestamp(now) } : before;
}

export function settledAt(gathering: ReleaseHistory['gathering'], settle = DEFAULT_SETTLE): number {
  const length = parseDuration(settle) ?? 0;
  return gathering
    ? Math.min(Date.parse(gathering.to) + length, Date.parse(gathering.from) + MAX_SETTLE_PERIODS * length)
    : -Infinity;
}

export type Live = Required<Pick<ReleaseRevision, 'objects' | 'jobs'>>;

/** The revision that the objects are at, if that was undone and nobody has asked for it since. */
export function setAsideIn(revisions: readonly ReleaseRevision[], live: Live, steering: StringMap | undefined) {
  if (jsonEqual(latestOf(revisions).objects, live.objects)) return undefined;
  const isSame = ({ objects, jobs }: ReleaseRevision) => {
    const isRerun = (key: string) => own(live.jobs, key) !== undefined && own(live.jobs, key) === own(jobs, key);
    const [before, after] = [objects, live.objects].map((one) => filterKeys(one, (key) => !isRerun(key)));
    return jsonEqual(before, after);
  };
  const same = revisions.findLast(isSame);
  return same && staysUndone(same, steering) ? same : undefined;
}

/** With the objects as they now are for the last revision. */
export function withLive(
  revisions: readonly ReleaseRevision[],
  live: Live,
  causeOf: (last: Objects) => string,
  now: number,
): readonly ReleaseRevision[] {
  const [last, same] = [latestOf(revisions), revisions.findLast(({ objects }) => jsonEqual(objects, live.objects))];
  if (same === last) return revisions;
  // To delete everything is a change like any other, although there was nothing at the start.
  if (same?.number) return withComeback(revisions, same, now);
  return [...revisions, { ...live, number: last.number + 1, createdAt: timestamp(now), cause: causeOf(last.objects) }];
}

const changing = new WeakMap<ReleaseHistory, ReadonlySet<string>>();

/** The keys of the objects that the revision on its way changes on some cluster. */
export function changingIn(release: ReleaseHistory): ReadonlySet<string> {
  const known = changing.get(release);
  if (known) return known;
  const { revisions, clusters = {} } = release;
  const [latest, numbers] = [latestOf(revisions), new Set([provedOf(revisions).number, ...Object.values(clusters)])];
  const keys = revisions
    .filter(({ number }) => numbers.has(number))
    .flatMap(({ objects }) =>
      Object.keys({ ...objects, ...latest.objects }).filter((key) => own(objects, key) !== own(latest.objects, key)),
    );
  const distinct = new Set(keys);
  changing.set(release, distinct);
  return distinct;
}
