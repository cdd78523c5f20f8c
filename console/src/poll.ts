// What comes from a member is asked for again and again, since the control plane does not know when it changes.
import { useEffect, useState } from 'preact/hooks';
import { type ApiError, ask, type Query, type Replies, toSearch } from './api.ts';
import type { Answer } from './live.ts';

const INTERVAL_MS = 4000;
const RETRY_INTERVAL_MS = 10_000;

/** A browser has six connections to a host. Members that do not answer may hold only these two. */
const lanes = [0, 1].map(() => ({ queue: Promise.resolve(), length: 0 }));

async function inTurn(task: () => Promise<void>): Promise<void> {
  const lane = lanes.reduce((a, b) => (b.length < a.length ? b : a));
  lane.length += 1;
  await (lane.queue = lane.queue.then(task));
  lane.length -= 1;
}

/** Runs `step` now, and again after each pause while the tab is in view. Returns the function that stops it. */
export function poll(
  intervalMs: number,
  step: (signal: AbortSignal) => Promise<void>,
  onFailure: (failure: ApiError) => void,
): () => void {
  const controller = new AbortController();
  const { signal } = controller;
  async function run(): Promise<void> {
    let pauseMs = intervalMs;
    await inTurn(async () => {
      if (signal.aborted || document.hidden) return;
      await step(signal).catch((failure: unknown) => {
        pauseMs = RETRY_INTERVAL_MS;
        if (!signal.aborted) onFailure(failure as ApiError);
      });
    });
    if (!signal.aborted) setTimeout(() => void run(), pauseMs);
  }
  void run();
  return () => controller.abort();
}

/** After a failure it keeps the last answer, with the time at which that came. */
export function useMemberQuery<Path extends 'pods' | 'pod'>(path: Path, query: Query) {
  const [answer, setAnswer] = useState<Answer<Replies[Path]> & { at?: number }>({});
  useEffect(
    () =>
      poll(
        INTERVAL_MS,
        async (signal) => setAnswer({ data: await ask(path, query, signal), at: Date.now() }),
        (failure) => setAnswer((last) => ([401, 403].includes(failure.code) ? { failure } : { ...last, failure })),
      ),
    [path, toSearch(query)],
  );
  return answer;
}
