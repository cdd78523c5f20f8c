// Keeps what is on the screen up to date: one request waits for any change, and then each query is asked again.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { ask, type Query, type Refusal, type Replies, toSearch } from './api.ts';

/** However busy the fleet, the page is drawn no more often than this. */
const LEAST_INTERVAL = 500;
const RETRY_INTERVAL = 2000;

/** Goes up whenever it is worth asking again. */
export const Pulse = createContext(0);

export function usePulse(): { pulse: number; isConnected: boolean } {
  const [state, setState] = useState({ pulse: 0, isConnected: true });
  useEffect(() => {
    const controller = new AbortController();
    async function follow(after: number): Promise<void> {
      const reply = await ask('changes', { after }, controller.signal).catch(() => undefined);
      if (controller.signal.aborted) return;
      setState(({ pulse }) => ({ pulse: pulse + 1, isConnected: reply !== undefined }));
      setTimeout(() => void follow(reply?.revision ?? 0), reply ? LEAST_INTERVAL : RETRY_INTERVAL);
    }
    void follow(0);
    return () => controller.abort();
  }, []);
  return state;
}

export interface Answer<T> {
  /** The last that came, which after a change of the query is the earlier query's until this one is answered or fails. */
  readonly data?: T;
  readonly refusal?: Refusal;
}

export function useQuery<Path extends keyof Replies>(path: Path, query: Query = {}): Answer<Replies[Path]> {
  const pulse = useContext(Pulse);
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
          const refusal = error as Refusal;
          // Through an outage, what was last known is better than nothing, if it answers the same question.
          const isOutage = refusal.code === 0 || refusal.code >= 500;
          return isOutage && last.asked === asked ? { ...last, refusal } : { refusal };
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

  useEffect(() => refresh.current?.(), [pulse]);
  return answer;
}
