import { FlotillaError, onAbort } from '@flotilla/base';

/** A connection that has been idle for longer is not used again. */
const KEEP_ALIVE_MS = 30_000;

const pairOf = (one, other) => (one < other ? `${one} ${other}` : `${other} ${one}`);

/**
 * Carries calls and streams between hosts, which it knows by name. While it is rough, it loses some requests and replies,
 * and delivers others long after their timeout.
 */
export class Network {
  isRough = false;
  /** When the last message that was made late will arrive. */
  lateUntil = 0;
  #partitions = [];
  /** By pair of hosts: when their connections last went silent, and whether calls are still sent down one of those. */
  readonly #silences = new Map();

  constructor(
    private readonly time,
    private readonly chance,
    /** One message in this many is lost, and as many are late. */
    private readonly rarity,
  ) {}

  /** Nothing gets from one host to the other. Calls are lost, or with `holds` arrive when it heals, as TCP may have it. */
  partition(from, to, milliseconds, holds = false) {
    const partition = { from, to, holds, until: this.time.now() + milliseconds };
    this.#partitions.push(partition);
    this.time.after(milliseconds, () => (this.#partitions = this.#partitions.filter((one) => one !== partition)));
  }

  /** As when a NAT forgets them: the connections that are open never carry anything again, and new ones work. */
  silence(one, other) {
    this.#silences.set(pairOf(one, other), { at: this.time.now(), isInUse: true });
  }

  /** `failure` is the code that the caller gets if no reply comes in time. The request takes at least `lateByMs`. */
  call(caller, serve, { to, timeout, failure = 'ServiceUnavailable', signal, lateByMs = 0 }) {
    return new Promise((resolve, reject) => {
      const silence = this.#silenceBetween(caller.host, to);
      const giveUp = () => {
        // The client gives the connection up with the call.
        if (silence) silence.isInUse = false;
        settle(reject, new FlotillaError(failure, 'no reply came'));
      };
      const cancel = caller.after(timeout, giveUp);
      const stopListening = signal && onAbort(signal, giveUp);
      function settle(end, outcome) {
        cancel();
        stopListening?.();
        end(outcome);
      }
      if (signal?.aborted) return giveUp();
      if (silence?.isInUse && this.time.now() < silence.at + KEEP_ALIVE_MS) return;
      const reply = (end, outcome) => this.send(to, caller.host, () => caller.deliver(() => settle(end, outcome)));
      const answer = async () => {
        try {
          reply(resolve, await serve());
        } catch (error) {
          reply(reject, error);
        }
      };
      this.send(caller.host, to, answer, lateByMs);
    });
  }

  /** The items arrive in order, unless the stream breaks. The reader gives up after hearing nothing for `timeout`. */
  async *stream(reader, items, { from, timeout = Infinity }) {
    const [iterator, openedAt] = [items[Symbol.asyncIterator](), this.time.now()];
    const sleep = (milliseconds) => new Promise((end) => milliseconds < Infinity && reader.after(milliseconds, end));
    let heardAt = openedAt;
    const giveUp = async () => {
      await sleep(heardAt + timeout - this.time.now());
      throw new FlotillaError('ServiceUnavailable', 'the stream went silent');
    };
    const isTooLong = (heldMs) => heldMs > 0 && this.time.now() + heldMs >= heardAt + timeout;

    const openingMs = this.#heldMs(reader.host, from);
    if (openingMs > 0) await (isTooLong(openingMs) ? giveUp() : sleep(openingMs));
    for (;;) {
      let next;
      try {
        next = await iterator.next();
      } catch (error) {
        next = { error };
      }
      const isSilenced = this.#silenceBetween(from, reader.host)?.at > openedAt;
      const heldMs = isSilenced ? Infinity : this.#heldMs(from, reader.host);
      await (isTooLong(heldMs) ? giveUp() : sleep(Math.max(heldMs, this.#delay())));
      heardAt = this.time.now();
      if (next.error) throw next.error;
      if (this.#isUnlucky()) throw new FlotillaError('ServiceUnavailable', 'the stream broke');
      if (next.done) return;
      yield next.value;
    }
  }

  /** One message, which may be lost. */
  send(from, to, arrive, lateByMs = 0) {
    const isLost = this.#partitions.some((one) => one.from === from && one.to === to && !one.holds);
    if (isLost || this.#isUnlucky()) return;
    if (lateByMs > 0) this.#noteLate(lateByMs);
    this.time.after(Math.max(this.#heldMs(from, to), this.#delay(), lateByMs), arrive);
  }

  #silenceBetween(one, other) {
    return this.#silences.size > 0 ? this.#silences.get(pairOf(one, other)) : undefined;
  }

  /** For how much longer there is a partition in this direction. */
  #heldMs(from, to) {
    let heldMs = 0;
    for (const one of this.#partitions) {
      if (one.from === from && one.to === to) heldMs = Math.max(heldMs, one.until - this.time.now());
    }
    return heldMs;
  }

  #delay() {
    if (this.#isUnlucky()) return this.#noteLate(this.chance.between(100, 40_000));
    return this.chance.between(1, this.isRough && this.chance.oneIn(10) ? 100 : 3);
  }

  #noteLate(milliseconds) {
    this.lateUntil = Math.max(this.lateUntil, this.time.now() + milliseconds);
    return milliseconds;
  }

  #isUnlucky() {
    return this.isRough && this.chance.oneIn(this.rarity);
  }
}
