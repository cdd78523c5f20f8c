import { type Clock, FlotillaError, Scope } from '@flotilla/base';

/** The time that one reconcile has. */
export class Deadline {
  #hasPassed = false;
  #scope?: Scope;

  constructor(
    private readonly clock: Clock,
    private readonly timeoutMs: number,
    private readonly parent: AbortSignal,
  ) {}

  get hasPassed(): boolean {
    return this.#hasPassed;
  }

  /** Aborts when the time is up, or the controller stops. It is made on demand, since most reconciles wait for nothing. */
  get signal(): AbortSignal {
    this.#scope ??= new Scope(this.parent);
    if (this.#hasPassed) this.#scope.end();
    return this.#scope.signal;
  }

  /** Throws once the time is up. Every write comes after it, so that a reconcile that was given up changes nothing. */
  check(): void {
    if (this.#hasPassed) throw this.#error();
  }

  /** The task's result, unless the time is up first. */
  async run<T>(task: () => Promise<T>): Promise<T> {
    let cancel: (() => void) | undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        cancel = this.clock.after(this.timeoutMs, () => {
          this.#hasPassed = true;
          reject(this.#error());
        });
        task().then(resolve, reject);
      });
    } finally {
      cancel?.();
      this.#scope?.end();
    }
  }

  #error(): FlotillaError {
    return new FlotillaError('ServiceUnavailable', `the reconcile did not end within ${this.timeoutMs / 1000} s`);
  }
}
