// Keeps what is on the screen up to date: one request waits for any change, and then each query is asked again.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { ask, type Query, type ApiError, type Replies, toSearch } from './api.ts';

/** However busy the fleet, the page is drawn no more often than this. */
const MIN_INTERVAL_MS = 500;
const RETRY_INTERVAL_MS = 2000;

/** Goes up whenever it is worth asking again. */
export const Refreshes = createContext(0);

export function useChanges(): { refreshes: number; isConnected: boolean } {
  const [state, setState] = useState({ refreshes: 0, isConnected: true });
  useEffect(() => {
    const controller = new AbortController();
    async function follow(after: number): Promise<void> {
      const reply = await ask('changes', { after }, controller.signal).catch(() => undefined);
      if (controller.signal.aborted) return;
      setState(({ refreshes }) => ({ refreshes: refreshes + 1, isConnected: reply !== undefined }));
      setTimeout(() => void follow(reply?.revision ?? 0), reply ? MIN_INTERVAL_MS : RETRY_INTERVAL_MS);
    }
    void follow(0);
    return () => controller.abort();
  }, []);
  return state;
}

export interface Answer<T> {
  /** The last that came, which after a change of the query is the earlier query's until this one is answered or fails. */
  readonly data?: T;
  readonly failure?: ApiError;
}

export function useQuery<Path extends keyof Replies>(path: Path, query: Query = {}): Answer<Replies[Path]> {
  const refreshes = useContext(Refreshes);
  const [answer, setAnswer] = useState<Answer<Replies[Path]> & { asked?: string }>({});
  const asked = `${path}?${toSearch(query)}`;
  const refresh = useRef<() => void>(undefined);

  useEffect(() => {
    const controller = new AbortController();
    let queue = Promise.resolve();
    let isQueued = false;
    async function load() {
      isQueued = false;
      const next = await ask(path, query, controller.signal).then(
        (data) => () => ({ data, asked }),
        (error: unknown) => (last: typeof answer) => {
          const failure = error as ApiError;
          // Through an outage, what was last known is better than nothing, if it answers the same question.
          const isOutage = failure.code === 0 || failure.code >= 500;
          return isOutage && last.asked === asked ? { ...last, failure } : { failure };
        },
      );
      if (!controller.signal.aborted) setAnswer(next);
    }
    // One at a time, so that a slow answer is never overtaken or starved.
    refresh.current = () => {
      if (!isQueued) queue = queue.then(load);
      isQueued = true;
    };
    refresh.current();
    return () => controller.abort();
  }, [asked]);

  useEffect(() => refresh.current?.(), [refreshes]);
  return answer;
}
