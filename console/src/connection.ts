// Whether the page is up to date. One short request after another waits for any change, and so is also a heartbeat.
import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type ApiError, ask, isOutage, isServerUp } from './api.ts';

const HEARTBEAT_SECONDS = 2;
/** A suspended process keeps its connections open, so only silence gives it away. */
const SILENCE_MS = 3000;
/** However busy the fleet, the page is drawn no more often than this. */
const MIN_INTERVAL_MS = 500;
/** A service that stops changes nothing in the store, and must still be noticed. */
const MAX_INTERVAL_MS = 10_000;

export interface Outage {
  /** The part that does not answer. */
  readonly of: 'server' | 'store';
  /** What the server has said of it. */
  readonly cause?: string;
  /** When the page was last known to be up to date, if it ever was. */
  readonly lastContact?: number;
}

export interface ConnectionState {
  /** Goes up whenever it is worth asking again. */
  readonly refreshes: number;
  readonly outage?: Outage;
}

export const Connection = createContext<ConnectionState>({ refreshes: 0 });

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A browser has six connections to a server for all its tabs, so one that is hidden must not hold any. */
async function untilVisible(): Promise<void> {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

async function follow(report: (state: ConnectionState) => void, signal: AbortSignal): Promise<void> {
  let [after, refreshes, refreshedAt] = [0, 0, -Infinity];
  let outage: Outage | undefined, lastContact: number | undefined;
  function refresh() {
    refreshedAt = performance.now();
    report({ refreshes: ++refreshes });
  }
  while (!signal.aborted) {
    const isStoreInDoubt: boolean = outage !== undefined && (await isServerUp());
    try {
      // With no revision to wait on, the answer is due at once.
      const timeoutMs = SILENCE_MS + (outage ? 0 : HEARTBEAT_SECONDS * 1000);
      const { revision } = await ask('changes', { after, timeoutSeconds: HEARTBEAT_SECONDS }, signal, timeoutMs);
      if (outage || revision !== after || performance.now() > refreshedAt + MAX_INTERVAL_MS) refresh();
      after = revision;
      lastContact = Date.now();
      outage = undefined;
    } catch (error) {
      after = 0;
      if (isOutage(error as ApiError)) {
        const { code, message } = error as ApiError;
        const cause = isStoreInDoubt && code === 503 ? message : undefined;
        outage = { of: isStoreInDoubt ? 'store' : 'server', cause, lastContact };
        report({ refreshes, outage });
      } else {
        // The token is refused, which each query will find out for itself.
        outage = undefined;
        refresh();
        await pause(HEARTBEAT_SECONDS * 1000);
      }
    }
    await pause(MIN_INTERVAL_MS);
    await untilVisible();
  }
}

export function useConnection(): ConnectionState {
  const [state, setState] = useState<ConnectionState>({ refreshes: 0 });
  useEffect(() => {
    const controller = new AbortController();
    void follow(setState, controller.signal);
    return () => controller.abort();
  }, []);
  return state;
}
