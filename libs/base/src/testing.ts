import type { Clock, Environment } from './environment.ts';

/** A clock that moves only when told to. */
export class ManualClock implements Clock {
  #now = Date.UTC(2026, 0, 1);
  #jumpedMs = 0;
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  now(): number {
    return this.#now + this.#jumpedMs;
  }

  monotonic(): number {
    return this.#now;
  }

  /** Sets the wall clock forward or back. No time passes. */
  jump(milliseconds: number): void {
    this.#jumpedMs += milliseconds;
  }

  after(milliseconds: number, callback: () => void): () => void {
    const timer = { at: this.#now + milliseconds, callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  advance(milliseconds: number): void {
    this.#now += milliseconds;
    for (const timer of [...this.#timers].sort((a, b) => a.at - b.at)) {
      if (timer.at <= this.#now && this.#timers.delete(timer)) timer.callback();
    }
  }
}

export function manualEnvironment(): Environment & { clock: ManualClock } {
  let issued = 0;
  return { clock: new ManualClock(), newUid: () => `uid-${String(++issued).padStart(5, '0')}` };
}
