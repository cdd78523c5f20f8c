import { setImmediate as nextTurn } from 'node:timers/promises';

function placeOf(time, descending) {
  let [low, high] = [0, descending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (descending[middle] > time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A clock that jumps from one timer to the next, as soon as nothing is left to do before it. */
export class VirtualTime {
  #now = Date.UTC(2026, 0, 1);
  readonly start = this.#now;
  /** By the time that they are due. */
  readonly #timers = new Map();
  /** Those times, the latest first. */
  readonly #times = [];

  now() {
    return this.#now;
  }

  monotonic() {
    return this.#now;
  }

  after(milliseconds, callback) {
    const [at, timer] = [this.#now + Math.max(Math.ceil(milliseconds), 0), { callback }];
    let timers = this.#timers.get(at);
    if (!timers) {
      this.#timers.set(at, (timers = new Set()));
      this.#times.splice(placeOf(at, this.#times), 0, at);
    }
    timers.add(timer);
    return () => void timers.delete(timer);
  }

  async pass(milliseconds) {
    const end = this.#now + milliseconds;
    await nextTurn();
    for (;;) {
      // A tick comes after every promise that can settle, and costs far less than a turn of the event loop.
      await new Promise(process.nextTick);
      while (process.getActiveResourcesInfo().includes('Immediate')) await nextTurn();
      while (this.#timers.get(this.#times.at(-1))?.size === 0) this.#timers.delete(this.#times.pop());
      this.#now = Math.min(this.#times.at(-1) ?? end, end);
      const due = this.#timers.get(this.#now);
      if (!due) return;
      for (const timer of due) {
        due.delete(timer);
        timer.callback();
      }
    }
  }
}

/** Time as one process has it. Nothing reaches the process but through this, so it can be paused and killed here. */
export class ProcessClock {
  isDead = false;
  #held;

  /** The machine outlasts the process. */
  constructor(
    private readonly time,
    private readonly machine = { name: 'client', clockOffsetMs: 0 },
  ) {}

  get host() {
    return this.machine.name;
  }

  now() {
    return this.time.now() + this.machine.clockOffsetMs;
  }

  monotonic() {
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
