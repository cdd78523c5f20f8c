// One source's part of a merged watch.
import { FlotillaError, hasCode, messageOf, pause } from '@flotilla/base';
import { type JsonObject, stringAt, valueAt } from '@flotilla/base/json';
import type { Events } from './events.ts';
import { outOfView } from './list.ts';
import { MEMBER_WATCH_SECONDS } from './members.ts';
import { columnsIn, malformed, partOf, versionIn } from './part.ts';
import { acceptFor, pathOn, selectionOf, type ViewRequest } from './request.ts';
import type { Source } from './sources.ts';

const RECONNECT_PAUSE_MS = 1000;
const MAX_FAILED_CONNECTIONS = 3;

type Stream = AsyncIterable<unknown>;

export function openStream(request: ViewRequest, source: Source, { position }: Events): Promise<Stream> {
  const path = pathOn(request, source, {
    ...selectionOf(request),
    watch: 'true',
    allowWatchBookmarks: 'true',
    timeoutSeconds: String(MEMBER_WATCH_SECONDS),
    resourceVersion: position.get(source.key),
  });
  return request.members.watch(
    { cluster: source.cluster, path, accept: acceptFor(request.form, 'one') },
    request.signal,
  );
}

async function pass(stream: Stream, { key, cluster }: Source, events: Events): Promise<void> {
  let columns: readonly JsonObject[] | undefined;
  for await (const event of stream) {
    const [type = '', object] = [stringAt(event, 'type'), valueAt(event, 'object')];
    if (type === 'ERROR') throw outOfView(`cluster "${cluster}"`, 'cannot go on from that version');
    const version = versionIn(cluster, object);
    if (!version || !['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'].includes(type)) throw malformed(cluster);
    // A table's columns come with its first event, even if that is a bookmark.
    columns = columnsIn(object) ?? columns;
    if (type === 'BOOKMARK') {
      events.position.set(key, version);
      await events.bookmark({ apiVersion: stringAt(object, 'apiVersion') ?? '', kind: stringAt(object, 'kind') ?? '' });
      continue;
    }
    const part = partOf(cluster, object, columns);
    events.position.set(key, version);
    for (const row of part.rows) await events.change(type, key, row);
  }
}

/** Until the request ends. It throws when the source's changes can no longer be had. */
export async function follow(request: ViewRequest, source: Source, events: Events, opened?: Stream): Promise<void> {
  const { clock, signal } = request;
  const cluster = `cluster "${source.cluster}"`;
  let failures = 0;
  const giveUpOrRetry = (error: unknown): undefined => {
    if (hasCode(error, 'Forbidden', 'MethodNotAllowed')) {
      throw new FlotillaError(error.code, `${cluster}: ${messageOf(error)}`);
    }
    if (++failures === MAX_FAILED_CONNECTIONS) throw outOfView(cluster, 'has stopped answering');
  };
  for (let stream = opened; !signal.aborted; stream = undefined) {
    stream ??= await openStream(request, source, events).catch(giveUpOrRetry);
    if (stream) {
      failures = 0;
      await pass(stream, source, events).catch((error: unknown) => {
        // Anything else is a broken connection.
        if (error instanceof FlotillaError) {
          throw hasCode(error, 'Expired') ? error : outOfView(cluster, 'sent a bad event');
        }
      });
    }
    await pause(clock, RECONNECT_PAUSE_MS, signal);
  }
}
