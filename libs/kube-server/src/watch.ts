import type { ServerResponse } from 'node:http';
import { Scope } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { drained } from '@flotilla/runtime';
import { type Selection, watchEvents } from '@flotilla/store';
import { readSelected } from './read.ts';
import type { ResourceRequest } from './request.ts';
import { isSet, wholeNumber } from './route.ts';
import { selectionOf } from './selectors.ts';
import { failureStatus } from './status.ts';
import { bookmarkTypeOf, present } from './table.ts';
import { inVersion } from './versions.ts';
import { storedKindOf } from './views.ts';

const MAX_WATCH_SECONDS = 3600;

interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  readonly object: object;
}

async function* eventsOf(
  request: ResourceRequest,
  currentKind: () => Kind,
  selection: Selection,
  from: number,
  signal: AbortSignal,
) {
  const { ports, kind, query } = request;
  const event = (type: WatchEvent['type'], object: KubeObject) => ({
    type,
    object: present(request, inVersion(currentKind(), object)),
  });
  const bookmark = (revision: number, annotations?: object): WatchEvent => ({
    type: 'BOOKMARK',
    object: { ...bookmarkTypeOf(request), metadata: { resourceVersion: String(revision), annotations } },
  });

  let start = from;
  if (isSet(query, 'sendInitialEvents') || (from === 0 && !query.has('sendInitialEvents'))) {
    const { revision, objects } = await readSelected(request);
    for (const object of objects) yield event('ADDED', object);
    if (isSet(query, 'sendInitialEvents')) yield bookmark(revision, { 'k8s.io/initial-events-end': 'true' });
    start = revision;
  }

  start ||= await ports.objects.store.revision();
  for await (const seen of watchEvents(ports.objects, [storedKindOf(kind)], selection, start, signal)) {
    if (seen.type !== 'BOOKMARK') yield event(seen.type, seen.object);
    else if (isSet(query, 'allowWatchBookmarks')) yield bookmark(seen.revision);
  }
}

/** Checks the request at once, and returns what then streams the events. A definition may change meanwhile. */
export function watch(
  request: ResourceRequest,
  currentKind: () => Kind,
): (response: ServerResponse, closing: AbortSignal) => Promise<void> {
  const { ports, kind, namespace, name, query } = request;
  const selection = selectionOf(kind, namespace, name, query);
  const from = wholeNumber(query, 'resourceVersion');
  const seconds = Math.min(wholeNumber(query, 'timeoutSeconds') || Infinity, MAX_WATCH_SECONDS);

  return async (response, closing) => {
    const scope = new Scope(closing);
    const cancelTimeout = ports.clock.after(seconds * 1000, scope.end);
    const send = (event: WatchEvent) => response.write(`${stringifyJson(event)}\n`);
    response.on('close', scope.end).writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
    try {
      for await (const event of eventsOf(request, currentKind, selection, from, scope.signal)) {
        request.require();
        if (!send(event)) await drained(response, ports.clock, scope.signal);
      }
    } catch (error) {
      if (!scope.ended()) send({ type: 'ERROR', object: failureStatus(error) });
    } finally {
      cancelTimeout();
      scope.end();
      // Ending it politely would wait for a reader that has stopped.
      if (response.writableNeedDrain) response.destroy();
      else response.end();
    }
  };
}
