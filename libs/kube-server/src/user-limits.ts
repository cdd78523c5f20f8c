// How much of a replica one user may take, so that a flood from one does not shut the others out.
import { type Clock, FlotillaError } from '@flotilla/base';

const MAX_OPEN = 1000;
/** Each further request waits for one of these to end. */
const MAX_SERVED_AT_ONCE = 32;
/** In place of MAX_OPEN, while the replica has other users. */
const MAX_REQUESTS_WHEN_SHARED = 128;
/** A user counts as active for this long after a request. */
const ACTIVE_FOR_MS = 5000;

export type Limit = 'requests' | 'watches';

/** A place among a user's open requests or watches. */
export interface Ticket {
  /** Nothing if it may be served at once. */
  readonly turn?: Promise<void>;
  readonly leave: () => void;
}

interface Open {
  served: number;
  readonly waiting: Set<() => void>;
}

export class UserLimits {
  readonly #open = new Map<string, Open>();
  /** The last two users who made a request, the latest first. */
  #recent: { user: string; at: number }[] = [];

  constructor(private readonly clock: Clock) {}

  /** Throws `TooManyRequests` if the user has no room. */
  enter(user: string, limit: Limit): Ticket {
    const key = `${limit} ${user}`;
    const open = this.#open.get(key) ?? { served: 0, waiting: new Set() };
    const most = limit === 'requests' && this.#hasOtherUsers(user) ? MAX_REQUESTS_WHEN_SHARED : MAX_OPEN;
    if (open.served + open.waiting.size >= most) {
      throw new FlotillaError('TooManyRequests', `a user may have ${most} ${limit} open at once`);
    }
    this.#open.set(key, open);

    let serve: () => void = () => undefined;
    const isServed = limit === 'watches' || open.served < MAX_SERVED_AT_ONCE;
    const turn = isServed ? undefined : new Promise<void>((resolve) => open.waiting.add((serve = resolve)));
    if (isServed) open.served++;
    const leave = () => {
      if (open.waiting.delete(serve)) {
        serve();
        return;
      }
      const [next] = open.waiting;
      if (next && open.waiting.delete(next)) next();
      else if (--open.served === 0) this.#open.delete(key);
    };
    return { turn, leave };
  }

  #hasOtherUsers(user: string): boolean {
    const at = this.clock.monotonic();
    const other = this.#recent.find((one) => one.user !== user);
    this.#recent = other ? [{ user, at }, other] : [{ user, at }];
    return other !== undefined && at < other.at + ACTIVE_FOR_MS;
  }
}
