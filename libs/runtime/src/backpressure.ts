import { type EventEmitter, once } from 'node:events';
import { type Clock, FlotillaError, Scope } from '@flotilla/base';

const PATIENCE = 30_000;

/** Waits for a reader to catch up, so that nothing is buffered for it. It throws if the reader has stopped reading. */
export async function drained(stream: EventEmitter, clock: Clock, signal: AbortSignal): Promise<void> {
  const waiting = new Scope(signal);
  const cancel = clock.after(PATIENCE, waiting.end);
  try {
    await once(stream, 'drain', { signal: waiting.signal });
  } catch (cause) {
    if (signal.aborted || !waiting.ended()) throw cause;
    throw new FlotillaError('TooManyRequests', `the client has read nothing for ${PATIENCE / 1000} s`, { cause });
  } finally {
    cancel();
    waiting.end();
  }
}
