import { type EventEmitter, once } from 'node:events';
import { type Clock, FlotillaError, isAbort, withTimeout } from '@flotilla/base';

const READ_TIMEOUT_MS = 30_000;

/** Waits for a reader to catch up, so that nothing is buffered for it. It throws if the reader has stopped reading. */
export async function drained(stream: EventEmitter, clock: Clock, signal: AbortSignal): Promise<void> {
  try {
    await withTimeout(clock, READ_TIMEOUT_MS, signal, (signal) => once(stream, 'drain', { signal }));
  } catch (cause) {
    if (signal.aborted || !isAbort(cause)) throw cause;
    throw new FlotillaError('TooManyRequests', `the client has read nothing for ${READ_TIMEOUT_MS / 1000} s`, {
      cause,
    });
  }
}
