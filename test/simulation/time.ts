import { setImmediate as nextTurn } from 'node:timers/promises';

/** A clock that jumps from one timer to the next, as soon as nothing is left to do before it. */
export class VirtualTime {
  #now = Date.UTC(2026, 0, 1);
  readonly start = this.#now;
  /** The latest first. */
  readonly #timers = [];

  now() {
    return this.#now;
  }

  after(milliseconds, callback) {
    const timer = { at: this.#now + Math.max(Math.ceil(milliseconds), 0), callback };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => void (timer.callback = undefined);
  }

  async pass(milliseconds) {
    const end = this.#now + milliseconds;
    for (;;) {
      do await nextTurn();
      while (process.getActiveResourcesInfo().includes('Immediate'));
      while (this.#timers.length > 0 && !this.#timers.at(-1).callback) this.#timers.pop();
      this.#now = Math.min(this.#timers.at(-1)?.at ?? end, end);
      if (this.#timers.at(-1)?.at !== this.#now) return;
      while (this.#timers.at(-1)?.at === this.#now) this.#timers.pop().callback?.();
    }
  }
}

/** Time as one process has it. Nothing reaches the process but through this, so it can be paused and killed here. */
export class ProcessClock {
  isDead = false;
  #held;

  constructor(private readonly time) {}

  now() {
    return this.time.now();
  }

  after(milliseconds, callback) {
    let isCancelled = false;
    const cancel = this.time.after(milliseconds, () => this.deliver(() => isCancelled || callback()));
    return () => ((isCancelled = true), cancel());
  }

  deliver(callback) {
    if (this.#held) this.#held.push(callback);
    else if (!this.isDead) callback();
  }

  pause() {
    this.#held ??= [];
  }

  resume() {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const callback of held) this.deliver(callback);
  }
}
