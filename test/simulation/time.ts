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
  readonly start = Date.UTC(2026, 0, 1);
  /** Since the start. Small integers are far cheaper as keys. */
  #elapsed = 0;
  /** By the time that they are due. One that is cancelled leaves a hole. */
  readonly #timers = new Map();
  /** Those times, the latest first. */
  readonly #times = [];

  now() {
    return this.start + this.#elapsed;
  }

  monotonic() {
    return this.now();
  }

  after(milliseconds, callback) {
    const at = this.#elapsed + Math.max(Math.ceil(milliseconds), 0);
    let timers = this.#timers.get(at);
    if (!timers) {
      this.#timers.set(at, (timers = []));
      this.#times.splice(placeOf(at, this.#times), 0, at);
    }
    const index = timers.push(callback) - 1;
    return () => void (timers[index] = undefined);
  }

  async pass(milliseconds) {
    const end = this.#elapsed + milliseconds;
    await nextTurn();
    for (;;) {
      // A tick comes after every promise that can settle, and costs far less than a turn of the event loop.
      await new Promise(process.nextTick);
      while (process.getActiveResourcesInfo().includes('Immediate')) await nextTurn();
      const due = this.#skipToNext(end);
      if (!due) return;
      for (const callback of due) callback?.();
      this.#timers.delete(this.#times.pop());
    }
  }

  /** Sets the clock to the next timers and gives them, or to `end` if that comes first. */
  #skipToNext(end) {
    while (this.#times.at(-1) <= end) {
      const timers = this.#timers.get((this.#elapsed = this.#times.at(-1)));
      if (timers.some(Boolean)) return timers;
      this.#timers.delete(this.#times.pop());
    }
    this.#elapsed = end;
    return undefined;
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
