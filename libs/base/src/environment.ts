import { randomUUID } from 'node:crypto';
import { onAbort } from './abort.ts';

export interface Clock {
  /** Milliseconds since 1970. It jumps when the machine's clock is set, so it is for times that are stored or shown. */
  now(): number;
  /** Milliseconds since some moment long ago. Like `after`, it never jumps, so it is for lengths of time. */
  monotonic(): number;
  /** Calls back once after the delay, unless the returned function is called first. */
  after(milliseconds: number, callback: () => void): () => void;
}

/** The sources of time and chance. They are passed in, so that a run can be repeated exactly. */
export interface Environment {
  readonly clock: Clock;
  readonly newUid: () => string;
}

const MAX_TIMER_MS = 2 ** 31 - 1;

export const systemEnvironment: Environment = {
  newUid: randomUUID,
  clock: {
    now: Date.now,
    monotonic: () => performance.timeOrigin + performance.now(),
    after(milliseconds, callback) {
      let timer: NodeJS.Timeout;
      // A longer delay than Node's timers take would end at once.
      const wait = (left: number) => {
        timer = setTimeout(
          left > MAX_TIMER_MS ? () => wait(left - MAX_TIMER_MS) : callback,
          Math.min(left, MAX_TIMER_MS),
        );
      };
      wait(milliseconds);
      return () => clearTimeout(timer);
    },
  },
};

/** Formatting a date is slow, and nearly every call is for the present second. */
let latest = { second: NaN, text: '' };

/** RFC 3339 in whole seconds, as Kubernetes writes times. */
export function timestamp(milliseconds: number): string {
  const second = Math.floor(milliseconds / 1000);
  if (second !== latest.second) latest = { second, text: `${new Date(milliseconds).toISOString().slice(0, 19)}Z` };
  return latest.text;
}

/** For a stored clock of our own, which must not run out early. */
export const exactTimestamp = (milliseconds: number): string => new Date(milliseconds).toISOString();

/** For a Lease, whose readers insist on six digits. */
export const microTimestamp = (milliseconds: number): string => exactTimestamp(milliseconds).replace('Z', '000Z');

/** What `now` will say when `monotonic` says this, unless the clock is set meanwhile. */
export const wallTimeOf = (clock: Clock, monotonic: number): number =>
  clock.now() + Math.ceil(monotonic - clock.monotonic());

/**
 * A test of whether less than this has passed, for a lease. Both clocks must say so: the wall clock can be set back, and
 * the monotonic one stands still while the machine is suspended.
 */
export function validFor(clock: Clock, milliseconds: number): () => boolean {
  const [wallEnd, monotonicEnd] = [clock.now() + milliseconds, clock.monotonic() + milliseconds];
  return () => clock.now() < wallEnd && clock.monotonic() < monotonicEnd;
}

const MIN_JUMP_MS = 1000;

/** A test of whether the wall clock has been set since the test last said so. */
export function jumpDetector(clock: Clock): () => boolean {
  const offset = () => clock.now() - clock.monotonic();
  let known = offset();
  return () => {
    const hasJumped = Math.abs(offset() - known) >= MIN_JUMP_MS;
    if (hasJumped) known = offset();
    return hasJumped;
  };
}

/** Resolves after the delay, or as soon as the signal aborts. */
export function pause(clock: Clock, milliseconds: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = () => {
      cancel();
      stopListening();
      resolve();
    };
    const cancel = clock.after(milliseconds, finish);
    const stopListening = onAbort(signal, finish);
  });
}

/** How long to wait after this many failures in a row. */
export const backoff = (failures: number, longest: number): number => Math.min(50 * 2 ** (failures - 1), longest);
