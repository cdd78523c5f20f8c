import type { Clock } from '@flotilla/base';
import type { Lane } from './queue.ts';

/** An edit takes a dozen turns to reach its members. With shorter turns, few commits would share a round trip. */
const TURN_MS = 4;
const URGENT_KEYS_PER_TURN = 16;
const [MIN_BACKLOG_KEYS_PER_TURN, MAX_BACKLOG_KEYS_PER_TURN] = [2, 64];

interface Allowance {
  left: number;
  /** In order of arrival. */
  readonly waiting: Set<() => void>;
}

/**
 * How many keys a process's controllers may begin in each turn of the event loop. Requests, replies and the renewal of
 * leases all wait for the next turn, so the backlog gets only as many as keep the turns short.
 */
export class TimeSlice {
  #backlogKeysPerTurn = URGENT_KEYS_PER_TURN;
  #isOpen = false;
  readonly #lanes: Record<Lane, Allowance> = {
    urgent: { left: URGENT_KEYS_PER_TURN, waiting: new Set() },
    backlog: { left: this.#backlogKeysPerTurn, waiting: new Set() },
  };
  readonly #admitted = new WeakSet<() => void>();

  constructor(private readonly clock: Clock) {}

  /** Whether a key may begin now. If not, `wake` is called when one may. Each controller has its own `wake`. */
  admits(lane: Lane, wake: () => void): boolean {
    this.#open();
    if (this.#admitted.delete(wake)) return true;
    const allowance = this.#lanes[lane];
    if (allowance.left === 0) {
      allowance.waiting.add(wake);
      return false;
    }
    allowance.left--;
    return true;
  }

  #open(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    const openedAt = this.clock.monotonic();
    setImmediate(() => this.#close(this.clock.monotonic() - openedAt));
  }

  #close(tookMs: number): void {
    const [{ urgent, backlog }, keys] = [this.#lanes, this.#backlogKeysPerTurn];
    if (tookMs > TURN_MS) this.#backlogKeysPerTurn = Math.max(Math.floor(keys * 0.75), MIN_BACKLOG_KEYS_PER_TURN);
    else if (backlog.left === 0) this.#backlogKeysPerTurn = Math.min(keys + 1, MAX_BACKLOG_KEYS_PER_TURN);
    [urgent.left, backlog.left, this.#isOpen] = [URGENT_KEYS_PER_TURN, this.#backlogKeysPerTurn, false];

    for (const allowance of [urgent, backlog]) {
      for (const wake of allowance.waiting) {
        if (allowance.left === 0) break;
        allowance.left--;
        allowance.waiting.delete(wake);
        this.#admitted.add(wake);
        this.#open();
        wake();
      }
    }
  }
}
