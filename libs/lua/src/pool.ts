import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type Clock, digestOf, FlotillaError, messageOf, Notifier, Scope } from '@flotilla/base';
import type { Job, Outcome } from './engine.ts';

const MAX_THREADS = 8;
const IDLE_TIMEOUT_MS = 60_000;
/** For this long, a call that has exhausted its time or memory fails again without being run. */
const FAILURE_CACHE_TTL_MS = 60_000;

const fingerprintOf = ({ script, call }: Job) => digestOf([script, call?.name, call?.input]);

/**
 * Runs scripts off the main thread. The jobs of one lane run one at a time, and each busy lane has a thread to itself,
 * so a script that misbehaves holds up only its own lane. Threads start when they are needed, and end when idle.
 */
export class ScriptPool {
  readonly #lanes = new Map<string, Promise<unknown>>();
  /** Each with the function that cancels its idle timeout. */
  readonly #idle = new Map<Worker, () => void>();
  readonly #threads = new Set<Worker>();
  readonly #freed = new Notifier();
  readonly #cachedFailures = new Map<string, { fault: string; until: number }>();
  readonly #starting = new Set<Worker>();
  #lastStartedAt = -Infinity;

  /** `workerFile` is worker.ts, bundled. */
  constructor(
    private readonly workerFile: URL,
    private readonly clock: Clock,
    private readonly onPrint: (line: string) => void = () => undefined,
  ) {}

  /** The function's first two results. It throws `Invalid` if the script fails. The signal ends only the wait for a turn. */
  run(lane: string, job: Job, signal: AbortSignal): Promise<readonly unknown[]> {
    const result = (this.#lanes.get(lane) ?? Promise.resolve()).then(() => this.#run(job, signal));
    const tail: Promise<unknown> = result
      .catch(() => undefined)
      .finally(() => this.#lanes.get(lane) === tail && this.#lanes.delete(lane));
    this.#lanes.set(lane, tail);
    return result;
  }

  /**
   * Runs a task whose signal aborts once it has had this long to wait for turns. The time begins again when a thread
   * has started, since on a busy machine that alone can take as long, and it says nothing about the scripts.
   */
  async withWaitLimit<T>(limitMs: number, parent: AbortSignal, task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const scope = new Scope(parent);
    const check = () => {
      const leftMs = this.#starting.size > 0 ? limitMs : this.#lastStartedAt + limitMs - this.clock.monotonic();
      if (leftMs > 0) cancel = this.clock.after(leftMs, check);
      else scope.end();
    };
    let cancel = this.clock.after(limitMs, check);
    try {
      return await task(scope.signal);
    } finally {
      cancel();
      scope.end();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads].map((thread) => this.#terminate(thread)));
  }

  async #run(job: Job, signal: AbortSignal): Promise<readonly unknown[]> {
    signal.throwIfAborted();
    for (const [key, { until }] of this.#cachedFailures) {
      if (until <= this.clock.monotonic()) this.#cachedFailures.delete(key);
    }
    const known = this.#cachedFailures.size > 0 ? this.#cachedFailures.get(fingerprintOf(job)) : undefined;
    if (known) throw new FlotillaError('Invalid', known.fault);

    const outcome = await this.#runOn(await this.#take(signal), job);
    outcome.printed.forEach((line) => this.onPrint(line));
    if ('results' in outcome) return outcome.results;
    const { fault, exhausted } = outcome;
    if (exhausted) {
      this.#cachedFailures.set(fingerprintOf(job), { fault, until: this.clock.monotonic() + FAILURE_CACHE_TTL_MS });
    }
    // One that ran out of time may do better on a machine that is less busy.
    throw new FlotillaError('Invalid', fault, { final: !exhausted });
  }

  async #take(signal: AbortSignal): Promise<Worker> {
    const hasRoom = () => this.#idle.size > 0 || this.#threads.size < MAX_THREADS;
    while (!hasRoom()) await this.#freed.until(hasRoom, signal);
    // The one used last, so that the others can time out.
    const thread = [...this.#idle.keys()].at(-1) ?? this.#start();
    this.#idle.get(thread)?.();
    this.#idle.delete(thread);
    this.#threads.add(thread);
    return thread;
  }

  #start(): Worker {
    const thread = new Worker(this.workerFile, { env: {} });
    this.#starting.add(thread);
    return thread;
  }

  async #runOn(thread: Worker, job: Job): Promise<Outcome> {
    try {
      if (this.#starting.has(thread)) {
        await once(thread, 'message').finally(() => this.#starting.delete(thread));
        this.#lastStartedAt = this.clock.monotonic();
      }
      thread.postMessage(job);
      const [outcome] = (await once(thread, 'message')) as [Outcome];
      this.#idle.set(
        thread,
        this.clock.after(IDLE_TIMEOUT_MS, () => void this.#terminate(thread)),
      );
      return outcome;
    } catch (cause) {
      await this.#terminate(thread);
      throw new FlotillaError('InternalError', `the script's thread failed: ${messageOf(cause)}`, { cause });
    } finally {
      this.#freed.notify();
    }
  }

  async #terminate(thread: Worker): Promise<void> {
    this.#idle.get(thread)?.();
    this.#idle.delete(thread);
    this.#threads.delete(thread);
    await thread.terminate();
  }
}
