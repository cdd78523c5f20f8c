// Keeps what is on the screen up to date: each query is asked again when the connection reports a change.
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { type ApiError, ask, isOutage, noAnswer, type Query, type Replies, toSearch } from './api.ts';
import { Connection } from './connection.ts';

/** After an answer a query rests for this many times as long as it took, so that open pages cannot keep a server busy. */
const REST_FACTOR = 4;
const MAX_REST_MS = 3000;

export interface Answer<T> {
  /** The last that came, which after a change of the query is the earlier query's until this one is answered or fails. */
  readonly data?: T;
  readonly receivedAt?: number;
  readonly failure?: ApiError;
}

export function useQuery<Path extends keyof Replies>(path: Path, query: Query = {}): Answer<Replies[Path]> {
  const { refreshes, outage } = useContext(Connection);
  const [answer, setAnswer] = useState<Answer<Replies[Path]> & { asked?: string }>({});
  const asked = `${path}?${toSearch(query)}`;
  const refresh = useRef<() => void>(undefined);
  const isConnected = !outage;

  useEffect(() => {
    if (!isConnected) return;
    const controller = new AbortController();
    let queue = Promise.resolve();
    let isQueued = false;
    async function load() {
      isQueued = false;
      const start = performance.now();
      const next = await ask(path, query, controller.signal).then(
        (data) => () => ({ data, asked, receivedAt: Date.now() }),
        (error: unknown) => (last: typeof answer) => {
          const failure = error as ApiError;
          // Through an outage, what was last known is better than nothing, if it answers the same question.
          return isOutage(failure) && last.asked === asked ? { ...last, failure } : { failure, asked };
        },
      );
      if (controller.signal.aborted) return;
      setAnswer(next);
      const restMs = Math.min(REST_FACTOR * (performance.now() - start), MAX_REST_MS);
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    // One at a time, so that a slow answer is never overtaken or starved.
    refresh.current = () => {
      if (!isQueued) queue = queue.then(load);
      isQueued = true;
    };
    refresh.current();
    return () => controller.abort();
  }, [asked, isConnected]);

  useEffect(() => refresh.current?.(), [refreshes]);
  if (isConnected) return answer;
  // The page as a whole says that its data is old.
  return answer.asked === asked && answer.data ? { data: answer.data } : { failure: noAnswer() };
}
