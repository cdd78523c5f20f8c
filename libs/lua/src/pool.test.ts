import { ManualClock } from '@flotilla/base/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ScriptPool } from './pool.ts';

/** It answers a job with its script. */
const WORKER = new URL(`data:text/javascript,
  import { parentPort } from 'node:worker_threads';
  parentPort.on('message', ({ script }) => parentPort.postMessage({ results: [script], printed: [] }));
  parentPort.postMessage('started');`);

function open() {
  const clock = new ManualClock();
  const pool = new ScriptPool(WORKER, clock);
  onTestFinished(() => pool.close());
  const limited = (task) => pool.withWaitLimit(2000, new AbortController().signal, task);
  return { clock, limited, run: (script, signal) => pool.run('lane', { script }, signal) };
}

test('a slow start of a thread does not count as waiting for scripts', async () => {
  const { clock, limited, run } = open();
  const results = limited((signal) => Promise.all([run('first', signal), run('second', signal)]));
  // The thread has been asked for, and cannot be heard from in this turn.
  await Promise.resolve();
  clock.advance(10_000);
  expect(await results).toEqual([['first'], ['second']]);
});

test('the limit holds once the thread has started', async () => {
  const { clock, limited, run } = open();
  const aborted = vi.fn();
  await limited(async (signal) => {
    signal.addEventListener('abort', aborted);
    clock.advance(1500);
    await run('first', signal);
    clock.advance(1999);
    expect(aborted).not.toHaveBeenCalled();
    clock.advance(1);
    await expect(run('second', signal)).rejects.toBe(signal.reason);
    expect(aborted).toHaveBeenCalledOnce();
  });
});
