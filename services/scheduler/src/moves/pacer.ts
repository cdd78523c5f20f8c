import type { Clock } from '@flotilla/base';

/** The fleet's one line of bindings that want to move. Only the first is woken, so a long line costs nothing. */
export class Pacer {
  readonly #urgent = new Set<string>();
  readonly #patient = new Set<string>();
  #nextAt: number;
  #cancel?: () => void;

  constructor(
    private readonly clock: Clock,
    private readonly perSecond: number,
    private readonly wake: (key: string) => void,
  ) {
    this.#nextAt = perSecond > 0 ? 0 : Infinity;
  }

  keys(): string[] {
    return [...this.#urgent, ...this.#patient];
  }

  /** Joins the line, unless it is there, and says whether it is this key's turn. */
  ask(key: string, canWait = false): boolean {
    (canWait ? this.#urgent : this.#patient).delete(key);
    (canWait ? this.#patient : this.#urgent).add(key);
    if (this.#first() === key && this.clock.now() >= this.#nextAt) return true;
    this.#callNext();
    return false;
  }

  /** The key has had its turn. */
  went(key: string): void {
    this.#nextAt = Math.max(this.clock.now(), this.#nextAt) + 1000 / this.perSecond;
    this.leave(key);
  }

  leave(key: string): void {
    if (this.#urgent.delete(key) || this.#patient.delete(key)) this.#callNext();
  }

  stop(): void {
    this.#cancel?.();
    this.#nextAt = Infinity;
  }

  #first(): string | undefined {
    const [first] = this.#urgent.size > 0 ? this.#urgent : this.#patient;
    return first;
  }

  #callNext(): void {
    this.#cancel?.();
    const [first, delay] = [this.#first(), this.#nextAt - this.clock.now()];
    if (first === undefined || delay === Infinity) return;
    if (delay <= 0) this.wake(first);
    else this.#cancel = this.clock.after(delay, () => this.wake(first));
  }
}
