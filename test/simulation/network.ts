import { FlotillaError } from '@flotilla/base';

/** Carries calls. While it is rough, it loses some requests and replies, and delivers others long after their timeout. */
export class Network {
  isRough = false;

  constructor(
    private readonly time,
    private readonly chance,
    /** One message in this many is lost, and as many are late. */
    private readonly rarity,
  ) {}

  /** `failure` is the code that the caller gets if no reply comes in time. */
  call(caller, serve, { timeout, failure = 'ServiceUnavailable', signal }) {
    return new Promise((resolve, reject) => {
      const giveUp = () => settle(() => reject(new FlotillaError(failure, 'no reply came')));
      const cancel = caller.after(timeout, giveUp);
      function settle(outcome) {
        cancel();
        signal?.removeEventListener('abort', giveUp);
        outcome();
      }
      if (signal?.aborted) return giveUp();
      signal?.addEventListener('abort', giveUp);
      const reply = (outcome) => this.#send(() => caller.deliver(() => settle(outcome)));
      this.#send(async () => {
        try {
          const value = await serve();
          reply(() => resolve(value));
        } catch (error) {
          reply(() => reject(error));
        }
      });
    });
  }

  /** The items arrive in order, unless the stream breaks. */
  async *stream(reader, items) {
    const iterator = items[Symbol.asyncIterator]();
    for (;;) {
      const next = await iterator.next().catch((error) => ({ error }));
      await new Promise((resolve) => reader.after(this.#delay(), resolve));
      if (next.error) throw next.error;
      if (this.#isUnlucky()) throw new FlotillaError('ServiceUnavailable', 'the stream broke');
      if (next.done) return;
      yield next.value;
    }
  }

  #send(arrive) {
    if (!this.#isUnlucky()) this.time.after(this.#delay(), arrive);
  }

  #delay() {
    if (this.#isUnlucky()) return this.chance.between(100, 40_000);
    return this.chance.between(1, this.isRough && this.chance.oneIn(10) ? 100 : 3);
  }

  #isUnlucky() {
    return this.isRough && this.chance.oneIn(this.rarity);
  }
}
