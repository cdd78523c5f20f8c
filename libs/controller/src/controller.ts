import { backoff, isFinal, isLostRace, Scope } from '@flotilla/base';
import type { Logger } from 'pino';
import { Deadline } from './deadline.ts';
import { type Lane, Queue } from './queue.ts';
import { RateLimit } from './rate-limit.ts';
import type { ControllerHost, ControllerSpec } from './spec.ts';
import type { Triggered } from './watch.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_BACKOFF_MS = 30_000;
/** Losing a race is ordinary. Losing this many in a row is not. */
const QUIET_RACES = 5;
/** So is failing for a moment, as a copy does that reaches a member just ahead of its namespace. */
const QUIET_FAILURES = 3;
const SWEPT_AT_ONCE = 200;

type Result = 'done' | 'conflict' | 'error' | 'not_held' | 'throttled' | 'stopped';

/** The one reconcile loop. It alone retries, backs off, limits, logs and counts. */
export class Controller<Context = unknown> {
  readonly #queue: Queue;
  readonly #rateLimit: RateLimit;
  readonly #scope: Scope;
  readonly #log: Logger;
  readonly #labels: { readonly controller: string };
  readonly #failures = new Map<string, number>();
  readonly #throttled = new Set<string>();
  #resume?: () => void;
  readonly #wake = () => this.#resume?.();
  /** The keys that a sweep has yet to queue. */
  #unswept?: Iterator<string> = this.#allKeys();
  #reportedLength?: number;

  constructor(
    private readonly host: ControllerHost<Context>,
    private readonly spec: ControllerSpec<Context>,
  ) {
    this.#scope = new Scope(spec.signal ?? host.tasks.signal);
    this.#labels = { controller: spec.name };
    this.#log = host.log.child(this.#labels);
    this.#queue = new Queue(host.clock, this.#wake, spec);
    this.#rateLimit = new RateLimit(host.clock);
    const triggered: Triggered = {
      enqueue: (key, lane, goesFirst) => this.#trigger(key, lane, goesFirst),
      isOwnWrite: (object) => host.isOwnWrite(object),
    };
    for (const one of [spec.for, spec.owns, spec.watches, spec.hints].flat()) one?.start(triggered, this.signal);
    this.signal.addEventListener('abort', this.#wake);
    host.tasks.spawn(this.#run());
  }

  /** Aborts when the controller stops. */
  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  get queued(): number {
    return this.#queue.length;
  }

  /** Whether it has anything to do but what is due later, or keeps failing. */
  get isBusy(): boolean {
    const isRetrying = () => [...this.#failures.values()].some((count) => count < QUIET_FAILURES);
    return this.#unswept !== undefined || this.#queue.isBusy || this.#throttled.size > 0 || isRetrying();
  }

  enqueue(key: string, lane: Lane = 'urgent', goesFirst?: boolean): void {
    if (this.host.accepts(key)) this.#queue.add(key, lane, goesFirst);
  }

  /** Has every key reconciled, as at the start. */
  sweep(): void {
    this.#unswept = this.#allKeys();
    this.#wake();
  }

  /** Has the keys reconciled that wait for a time. Their timers are wrong once the wall clock has been set. */
  recheckWaiting(): void {
    this.#queue.addAllNow();
  }

  #trigger(key: string, lane: Lane, goesFirst?: boolean): void {
    const delayMs = this.spec.debounceMs?.(key);
    if (!delayMs) this.enqueue(key, lane, goesFirst);
    else if (this.host.accepts(key)) this.#queue.addWithin(key, delayMs, lane);
  }

  async #run(): Promise<void> {
    const [{ host, signal }, queue] = [this, this.#queue];
    try {
      // Whoever made it may have more to set up.
      await Promise.resolve();
      while (!signal.aborted) {
        const lane = this.#unswept ? 'urgent' : queue.nextLane;
        // No wait may come between these checks and the start of a reconcile.
        const obstacle = lane && host.whenReady(signal);
        if (obstacle) await obstacle;
        else if (lane && host.timeSlice.admits(lane, this.#wake)) this.#step();
        else await this.#woken();
      }
    } finally {
      queue.cancelTimers();
      host.metrics.queueLength.remove(this.#labels);
    }
  }

  #woken(): Promise<void> {
    const { length } = this.#queue;
    if (length !== this.#reportedLength) {
      this.host.metrics.queueLength.set(this.#labels, (this.#reportedLength = length));
    }
    return new Promise((resolve) => (this.#resume = resolve));
  }

  *#allKeys(): Iterator<string> {
    const { spec } = this;
    for (const source of [spec.for, ...(spec.owns ?? []), spec]) yield* source?.keys?.() ?? [];
  }

  /** Merely queueing every key can take longer than a lease, so a sweep does it in steps. Only edits begin meanwhile. */
  #step(): void {
    for (let count = 0; this.#unswept && count < SWEPT_AT_ONCE; count++) {
      const next = this.#unswept.next();
      if (next.done) this.#unswept = undefined;
      else this.enqueue(next.value, 'backlog');
    }
    const key = this.#unswept && this.#queue.nextLane !== 'urgent' ? undefined : this.#queue.take();
    if (key !== undefined) this.host.tasks.spawn(this.#work(key));
  }

  async #work(key: string): Promise<void> {
    const { clock, metrics } = this.host;
    const deadline = new Deadline(clock, this.spec.timeoutMs ?? DEFAULT_TIMEOUT_MS, this.signal);
    const startedAt = performance.now();
    const result = await this.#reconcile(key, deadline).catch((error: unknown) => this.#retry(key, error));
    metrics.reconcileSeconds.observe(this.#labels, (performance.now() - startedAt) / 1000);
    metrics.reconciles.inc({ controller: this.spec.name, result });
    if (deadline.hasPassed) metrics.timeouts.inc(this.#labels);
    if (this.#scope.ended()) return;
    this.#queue.done(key);
    this.#wake();
  }

  async #reconcile(key: string, deadline: Deadline): Promise<Result> {
    const waitMs = this.#rateLimit.reserve(key);
    if (waitMs > 0) {
      this.#throttled.add(key);
      this.#queue.addAfter(key, waitMs, this.#queue.laneOf(key));
      return 'throttled';
    }
    this.#throttled.delete(key);

    const context = this.host.contextFor(key, deadline, this.#queue.laneOf(key));
    if (!context) {
      this.#failures.delete(key);
      // The lease may have run out only this moment, and be resumed.
      this.enqueue(key, this.#queue.laneOf(key));
      return 'not_held';
    }
    const outcome = await deadline.run(async () => this.spec.reconcile(key, context));
    this.#failures.delete(key);
    const againAt = typeof outcome === 'object' ? outcome.againAt : Infinity;
    if (againAt < Infinity && !this.#scope.ended()) this.#queue.addAfter(key, againAt - this.host.clock.now());
    return 'done';
  }

  async #retry(key: string, err: unknown): Promise<Result> {
    if (this.#scope.ended()) return 'stopped';
    if (isFinal(err)) {
      this.#failures.delete(key);
      this.host.metrics.finalErrors.inc(this.#labels);
      this.#log.warn({ key, err }, 'reconcile failed, and waits for an input to change');
      return 'error';
    }
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    if (isLostRace(err) && failures <= QUIET_RACES) {
      // If the store cannot be reached, the next reconcile will say so.
      await this.host.catchUp(this.signal).catch(() => undefined);
      this.#queue.add(key, this.#queue.laneOf(key));
      return 'conflict';
    }
    const retryInMs = backoff(failures, MAX_BACKOFF_MS);
    this.#log[failures <= QUIET_FAILURES ? 'debug' : 'warn']({ key, err, failures, retryInMs }, 'reconcile failed');
    this.#queue.addAfter(key, retryInMs, this.#queue.laneOf(key));
    return 'error';
  }
}
