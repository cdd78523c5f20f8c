// Between one list and the next, a watcher saw every change once, and in order.
import { groupBy } from '@flotilla/base';

function* disorderIn({ revision, listed, events }) {
  const present = new Set(listed.map(({ key }) => key));
  let reached = revision;
  for (const event of events) {
    if (event.revision <= reached) {
      const isRepeat = events.find((one) => one.revision === event.revision) !== event;
      yield { problem: isRepeat ? 'a repeat' : 'a wrong order', event, reached };
      continue;
    }
    reached = event.revision;
    if (present.has(event.key) === (event.type === 'ADDED')) {
      yield { problem: 'a gap: the event does not follow from those before it', event };
    }
    if (event.type === 'DELETED') present.delete(event.key);
    else present.add(event.key);
  }
}

/** `changes` are those that anyone knows of. */
function gapsIn({ revision, events }, changes) {
  const seen = new Set(events.map((event) => event.revision));
  const reached = events.at(-1)?.revision ?? revision;
  return changes
    .filter((change) => change.revision > revision && change.revision < reached && !seen.has(change.revision))
    .map((missed) => ({ problem: 'a gap', missed }));
}

export function brokenWatches({ writes, watches }) {
  const known = [...writes.flatMap(({ reply }) => reply ?? []), ...watches.flatMap(({ events }) => events)];
  const distinct = new Map(known.map((change) => [change.revision, change])).values();
  const changesByKind = groupBy(distinct, ({ key }) => key.split('/')[0]);
  return watches.flatMap((watch) =>
    [...disorderIn(watch), ...gapsIn(watch, changesByKind.get(watch.kind) ?? [])].map((violation) => ({
      ...violation,
      watcher: watch.watcher,
      listedAt: watch.revision,
    })),
  );
}

/** A gap at the very end has no later event to show it, but leaves the watcher with a wrong picture. */
export function staleWatchers({ watches, final }) {
  const latest = new Map(watches.map((watch) => [watch.watcher, watch]));
  return [...latest.values()].flatMap(({ watcher, kind, listed, events }) => {
    const cached = new Map(
      [...listed, ...events].map(({ type, key, revision }) => [key, type === 'DELETED' ? undefined : revision]),
    );
    const actual = new Map(final.filter(({ key }) => key.startsWith(`${kind}/`)).map((one) => [one.key, one.revision]));
    return [...new Set([...cached.keys(), ...actual.keys()])]
      .filter((key) => cached.get(key) !== actual.get(key))
      .map((key) => ({
        problem: 'a stale picture',
        watcher,
        key,
        cached: cached.get(key),
        actual: actual.get(key),
      }));
  });
}
