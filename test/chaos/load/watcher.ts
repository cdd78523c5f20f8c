// Lists and watches as an informer does: it resumes on the other replica when a connection ends, and lists after a 410.
import { setTimeout as sleep } from 'node:timers/promises';
import { FlotillaError, hasCode, Scope } from '@flotilla/base';
import { revisionOf } from '@flotilla/kube';
import { connectTo, errorFromStatus } from '@flotilla/kube-client';
import { collectionPath } from '../../support/api.ts';
import { until } from '../../support/until.ts';
import { versionOf } from '../history.ts';

/** Resuming is where gaps and repeats come from, so it does that often. */
const WATCH_TIMEOUT_SECONDS = 5;
const RETRY_DELAY_MS = 200;

/** It adds its watches to `watches`. What `summaryOf` gives for an object is recorded too. */
export function newWatcher(apis, watches, like, name, summaryOf = () => ({})) {
  const recordOf = (object) => ({ ...versionOf(object), ...summaryOf(object) });
  const [clients, path] = [apis.map((api) => connectTo(api)), collectionPath(like)];
  let [watch, reached, connection, isHeld] = [undefined, 0, undefined, false];

  async function list(client, signal) {
    const page = await client.request('GET', path, { signal, retryWhenThrottled: false });
    reached = revisionOf(page);
    const listed = page.items.map(recordOf);
    watch = { watcher: name, kind: like.kind, revision: reached, listed, events: [], expired: false };
    watches.push(watch);
  }

  async function follow(client, signal) {
    const query = `watch=true&allowWatchBookmarks=true&timeoutSeconds=${WATCH_TIMEOUT_SECONDS}&resourceVersion=${reached}`;
    for await (const { type, object } of client.stream(`${path}?${query}`, 2000 * WATCH_TIMEOUT_SECONDS, signal)) {
      if (type === 'ERROR') throw errorFromStatus(object.code, object);
      if (type !== 'BOOKMARK') watch.events.push({ type, ...recordOf(object) });
      reached = revisionOf(object);
    }
  }

  return {
    async run(signal) {
      for (let turns = 0; !signal.aborted; await sleep(RETRY_DELAY_MS)) {
        if (isHeld) continue;
        const client = clients[turns++ % clients.length];
        connection = new Scope(signal);
        try {
          if (!watch || watch.expired) await list(client, connection.signal);
          await follow(client, connection.signal);
        } catch (error) {
          if (!(error instanceof FlotillaError)) throw error;
          if (hasCode(error, 'Expired')) watch.expired = true;
        } finally {
          connection.end();
        }
      }
    },
    /** Hangs up until it is released, and returns the record of its watch. */
    async hold() {
      await until(`${name} is watching`, () => watch && !watch.expired);
      isHeld = true;
      connection.end();
      return watch;
    },
    release: () => void (isHeld = false),
  };
}
