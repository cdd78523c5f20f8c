import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { collectionOf, type KubeObject, Scope, stringifyJson, typeOf } from '@flotilla/model';
import { atRevision, type Change, decodeObject, type Entry } from '@flotilla/store';
import { readSelected } from './read.ts';
import { inVersion, type ResourceRequest } from './request.ts';
import { isSet, wholeNumber } from './route.ts';
import { type Selection, selectionOf } from './selectors.ts';
import { failureStatus } from './status.ts';
import { present } from './table.ts';

const BOOKMARK_INTERVAL = 10_000;
const LONGEST_WATCH_SECONDS = 3600;

interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  readonly object: object;
}

/** To a watcher, an object that leaves its selection is deleted, and one that enters is added. */
function seenThrough(selection: Selection, change: Change): [WatchEvent['type'], KubeObject] | undefined {
  if (!change.key.startsWith(selection.prefix)) return undefined;
  const selected = (entry?: Entry) => [entry && decodeObject(entry)].find((one) => one && selection.matches(one));
  const [before, after] = [selected(change.before), selected(change.after)];
  if (after) return [before ? 'MODIFIED' : 'ADDED', after];
  return before && ['DELETED', atRevision(before, change.revision)];
}

async function* eventsOf(request: ResourceRequest, selection: Selection, from: number, signal: AbortSignal) {
  const { runtime, kind, query } = request;
  const event = (type: WatchEvent['type'], object: KubeObject) => ({
    type,
    object: present(request, inVersion(kind, object)),
  });
  const bookmark = (revision: number, annotations?: object): WatchEvent => ({
    type: 'BOOKMARK',
    object: { ...typeOf(kind), metadata: { resourceVersion: String(revision), annotations } },
  });

  let start = from;
  if (isSet(query, 'sendInitialEvents') || (from === 0 && !query.has('sendInitialEvents'))) {
    const { revision, objects } = await readSelected(request);
    for (const object of objects) yield event('ADDED', object);
    if (isSet(query, 'sendInitialEvents')) yield bookmark(revision, { 'k8s.io/initial-events-end': 'true' });
    start = revision;
  }

  const { store } = runtime.objects;
  let bookmarkedAt = runtime.clock.now();
  for await (const { revision, changes } of store.follow(
    [collectionOf(kind)],
    start || (await store.revision()),
    signal,
  )) {
    for (const change of changes) {
      const seen = seenThrough(selection, change);
      if (seen) yield event(...seen);
    }
    if (isSet(query, 'allowWatchBookmarks') && runtime.clock.now() - bookmarkedAt >= BOOKMARK_INTERVAL) {
      bookmarkedAt = runtime.clock.now();
      yield bookmark(revision);
    }
  }
}

/** Checks the request at once, and returns what then streams the events. */
export function watch(request: ResourceRequest): (response: ServerResponse, closing: AbortSignal) => Promise<void> {
  const { runtime, kind, namespace, name, query } = request;
  const selection = selectionOf(kind, namespace, name, query);
  const from = wholeNumber(query, 'resourceVersion');
  const seconds = Math.min(wholeNumber(query, 'timeoutSeconds') || Infinity, LONGEST_WATCH_SECONDS);

  return async (response, closing) => {
    const scope = new Scope(closing);
    const cancelTimeout = runtime.clock.after(seconds * 1000, scope.end);
    const send = (event: WatchEvent) => response.write(`${stringifyJson(event)}\n`);
    response.on('close', scope.end).writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
    try {
      for await (const event of eventsOf(request, selection, from, scope.signal)) {
        // A slow reader is not buffered for. It falls behind in the log, and is told so if it falls off the end.
        if (!send(event)) await once(response, 'drain', { signal: scope.signal });
      }
    } catch (error) {
      if (!scope.ended()) send({ type: 'ERROR', object: failureStatus(error) });
    } finally {
      cancelTimeout();
      scope.end();
      response.end();
    }
  };
}
