import { type Clock, FlotillaError } from '@flotilla/base';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';

type Limit = keyof typeof AGENT_LIMITS.rates;

/** A token bucket for each thing that one cluster sends. It outlasts a session, or reconnecting would refill it. */
export class Allowance {
  readonly #buckets = new Map<Limit, { readonly left: number; readonly at: number }>();

  #openSessions = 0;

  constructor(private readonly clock: Clock) {}

  /** Counts a session until its stream has closed. */
  openSession(closed: Promise<void> = Promise.resolve()): void {
    this.spend('sessions');
    if (this.#openSessions === AGENT_LIMITS.openSessions) {
      throw new FlotillaError('TooManyRequests', `too many sessions: ${AGENT_LIMITS.openSessions} have yet to close`);
    }
    this.#openSessions++;
    void closed.then(() => this.#openSessions--);
  }

  /** Throws, and takes nothing, if that much is not left. */
  spend(limit: Limit, amount = 1): void {
    const [{ perSecond, burst }, now] = [AGENT_LIMITS.rates[limit], this.clock.monotonic()];
    const { left, at } = this.#buckets.get(limit) ?? { left: burst, at: now };
    const available = Math.min(left + ((now - at) * perSecond) / 1000, burst);
    if (amount > available) {
      throw new FlotillaError('TooManyRequests', `too many ${limit}: the limit is ${perSecond} a second`);
    }
    this.#buckets.set(limit, { left: available - amount, at: now });
  }
}
