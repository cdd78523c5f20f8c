import type { Clock } from '@flotilla/base';
import { Channel, Fifo } from '@flotilla/controller';

/** The bindings that want to move, at a limited rate. Only the first is woken, so a long queue costs nothing. */
export class MoveQueue {
  readonly turns = new Channel<{ readonly key: string }>('move queue');
  readonly #urgent = new Fifo();
  readonly #deferrable = new Fifo();
  #nextAt: number;
  #cancel?: () => void;

  constructor(
    private readonly clock: Clock,
    private readonly perSecond: number,
  ) {
    this.#nextAt = perSecond > 0 ? 0 : Infinity;
  }

  keys(): string[] {
    return [...this.#urgent.keys(), ...this.#deferrable.keys()];
  }

  /** Joins the queue, unless it is there, and says whether it is this key's turn. */
  ask(key: string, canWait = false): boolean {
    (canWait ? this.#urgent : this.#deferrable).delete(key);
    (canWait ? this.#deferrable : this.#urgent).add(key);
    if (this.#first() === key && this.clock.monotonic() >= this.#nextAt) return true;
    this.#callNext();
    return false;
  }

  /** The key has had its turn. */
  went(key: string): void {
    this.#nextAt = Math.max(this.clock.monotonic(), this.#nextAt) + 1000 / this.perSecond;
    this.leave(key);
  }

  leave(key: string): void {
    if (this.#urgent.delete(key) || this.#deferrable.delete(key)) this.#callNext();
  }

  stop(): void {
    this.#cancel?.();
    this.#nextAt = Infinity;
  }

  #first(): string | undefined {
    return this.#urgent.first ?? this.#deferrable.first;
  }

  #callNext(): void {
    this.#cancel?.();
    const [first, delay] = [this.#first(), this.#nextAt - this.clock.monotonic()];
    if (first === undefined || delay === Infinity) return;
    if (delay <= 0) this.turns.emit({ key: first });
    else this.#cancel = this.clock.after(delay, () => this.turns.emit({ key: first }));
  }
}
