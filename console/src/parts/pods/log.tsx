import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ApiError, ask, type Query, type Replies } from '../../api.ts';
import { poll } from '../../poll.ts';
import { Message } from '../message.tsx';
import type { Pod } from './pod.tsx';

type Line = Replies['pod-log']['lines'][number] & { readonly isGap?: boolean };

const INTERVAL_MS = 1500;
const MAX_LINES = 2000;
const GAP: Line = { text: '(earlier lines are left out)', isGap: true };

function useLog(source: Query, isPaused: boolean) {
  const [log, setLog] = useState<{ lines?: readonly (Line & { number: number })[]; failure?: ApiError }>({});
  const read = useRef<{ count: number; after?: string }>({ count: 0 });
  async function step(signal: AbortSignal) {
    const { count, after } = read.current;
    const { lines, skipped } = await ask('pod-log', { ...source, after }, signal);
    if (signal.aborted) return;
    const fresh = [...(skipped ? [GAP] : []), ...lines].map((line, index) => ({ ...line, number: count + index }));
    read.current = { count: count + fresh.length, after: lines.findLast(({ at }) => at)?.at ?? after };
    setLog((last) => ({ lines: [...(after ? (last.lines ?? []) : []), ...fresh].slice(-MAX_LINES) }));
  }
  useEffect(
    () => (isPaused ? undefined : poll(INTERVAL_MS, step, (failure) => setLog((last) => ({ ...last, failure })))),
    [isPaused],
  );
  return log;
}

/** It follows the end, unless the reader has scrolled up. */
function Lines({ source, isPaused }: { source: Query; isPaused: boolean }) {
  const { lines, failure } = useLog(source, isPaused);
  const [box, isAtEnd] = [useRef<HTMLDivElement>(null), useRef(true)];
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [lines]);
  return (
    <>
      {failure && (
        <p class="fault" role="alert">
          <Message text={failure.message} />
        </p>
      )}
      {(lines ?? !failure) && (
        <div
          ref={box}
          class="log scroller"
          role="log"
          aria-live="off"
          aria-label={`Log of ${source.name} on ${source.cluster}`}
          tabIndex={0}
          onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
            (isAtEnd.current = scrollHeight - scrollTop - clientHeight < 8)
          }
        >
          {!lines?.length && <p class="muted">{lines ? 'Nothing has been logged.' : 'Asking the member…'}</p>}
          {lines?.map(({ number, at, text, isGap }) => (
            <p key={number} class={isGap ? 'muted' : undefined}>
              {at && (
                <time class="muted" dateTime={at} title={new Date(at).toLocaleString()}>
                  {new Date(at).toLocaleTimeString(undefined, { hour12: false })}{' '}
                </time>
              )}
              {text}
            </p>
          ))}
        </div>
      )}
    </>
  );
}

/**
 * It starts with the container that is the cause. Unless the reader chooses, it shows the run that has the crash: the
 * previous one while the container waits to restart, and otherwise the present one.
 */
export function Log({ place, pod: latest }: { place: Query; pod: Pod }) {
  const [choice, setChoice] = useState<{ name?: string; isPrevious?: boolean }>({ name: latest.container });
  // A restart must not take away what someone has paused to read.
  const [pausedAt, setPausedAt] = useState<Pod>();
  const [pod, isPaused] = [pausedAt ?? latest, pausedAt !== undefined];
  function show(next: typeof choice) {
    setChoice(next);
    setPausedAt(undefined);
  }
  const container = pod.containers.find((one) => one.name === choice.name);
  const { name, isPrevious = container?.phase === 'Waiting' && container.exit !== undefined } = choice;
  const hasRun = container && (container.phase !== 'Waiting' || container.exit);
  const source = { ...place, container: name, previous: isPrevious ? 'true' : undefined };
  return (
    <>
      <div class="log-controls">
        <select
          aria-label="Container"
          value={name}
          onChange={({ currentTarget }) => show({ name: currentTarget.value })}
        >
          {pod.containers.map((one) => (
            <option key={one.name} value={one.name}>
              {one.name}
              {one.init && ' (init)'}
            </option>
          ))}
        </select>
        {(isPrevious || Boolean(container?.restarts)) && (
          <button
            type="button"
            class="chip"
            aria-pressed={isPrevious}
            onClick={() => show({ name, isPrevious: !isPrevious })}
          >
            Previous run
          </button>
        )}
        {hasRun && (
          <button type="button" onClick={() => setPausedAt(isPaused ? undefined : pod)}>
            {isPaused ? 'Resume' : 'Pause'}
          </button>
        )}
      </div>
      {hasRun ? (
        // After a restart, the previous run is another.
        <Lines key={`${name} ${isPrevious && container.restarts}`} source={source} isPaused={isPaused} />
      ) : (
        <p class="muted">This container has not started, so it has no log.</p>
      )}
    </>
  );
}
