import { Notifier } from '@flotilla/base';

/** Messages on their way into a stream. It ends when the signal aborts. Whoever sends must bound how many wait. */
export class Outbox<T> implements AsyncIterable<T> {
  readonly #waiting: T[] = [];
  readonly #changed = new Notifier();

  constructor(private readonly signal: AbortSignal) {}

  send(message: T): void {
    this.#waiting.push(message);
    this.#changed.notify();
  }

  /** Resolves once the stream has taken all that was sent. */
  drained(): Promise<void> {
    return this.#changed.until(() => this.#waiting.length === 0, this.signal);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<T> {
    while (this.#waiting.length > 0 || !this.signal.aborted) {
      await this.#changed.until(() => this.#waiting.length > 0, this.signal).catch(() => undefined);
      yield* this.#waiting.splice(0, 1);
      this.#changed.notify();
    }
  }
}
