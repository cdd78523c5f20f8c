// A merged watch as an HTTP response.
import type { ServerResponse } from 'node:http';
import { hasCode, Scope } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import { failureStatus, wholeNumber } from '@flotilla/kube-server';
import { drained } from '@flotilla/runtime';
import type { Sink } from './events.ts';
import type { ViewRequest } from './request.ts';
import { watch } from './watch.ts';

const MAX_WATCH_SECONDS = 3600;

/** `begin` takes over the response. An error before that is thrown, to become an ordinary reply. */
export async function streamWatch(request: ViewRequest, begin: () => ServerResponse): Promise<void> {
  const { clock, query } = request;
  const seconds = Math.min(wholeNumber(query, 'timeoutSeconds') || Infinity, MAX_WATCH_SECONDS);
  const scope = new Scope(request.signal);
  const cancelTimeout = clock.after(seconds * 1000, scope.end);
  let response: ServerResponse | undefined;
  /** Every source waits for this one, so each has at most one event that the client has not taken. */
  let draining: Promise<void> | undefined;

  function opened(): ServerResponse {
    if (!response) (response = begin()).writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
    return response;
  }
  const write = (event: object) => opened().write(`${stringifyJson(event)}\n`);
  const sink: Sink = {
    open() {
      if (!scope.ended()) opened();
    },
    async send(event) {
      if (scope.ended() || write(event)) return;
      await (draining ??= drained(opened(), clock, scope.signal).then(() => (draining = undefined), scope.end));
    },
  };

  try {
    await watch({ ...request, signal: scope.signal }, sink);
  } catch (error) {
    // Clients take 410 as a reason to list again only when it is an event.
    if (!response && !hasCode(error, 'Expired')) throw error;
    write({ type: 'ERROR', object: failureStatus(error) });
  } finally {
    cancelTimeout();
    scope.end();
  }
  // Ending it politely would wait for a reader that has stopped.
  if (draining) opened().destroy();
  else opened().end();
}
