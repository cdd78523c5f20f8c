import type { Clock, Tasks } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';
import type { Logger } from 'pino';
import type { Deadline } from './deadline.ts';
import type { ControllerMetrics } from './metrics.ts';
import type { Lane, QueueRules } from './queue.ts';
import type { TimeSlice } from './time-slice.ts';
import type { Watch } from './watch.ts';

/** `againAt` may be Infinity, for never. */
export type Outcome = 'done' | { readonly againAt: number };

/** A controller: what it watches, and what it does for a key. `Context` is what its host gives each reconcile. */
export interface ControllerSpec<Context> extends QueueRules {
  readonly name: string;
  /** The objects that it is about. A sweep visits the key of each. */
  readonly for?: Watch;
  /** What it makes. A sweep visits their keys too, and so finds those that have outlived their owner. */
  readonly owns?: readonly Watch[];
  /** Its other inputs. */
  readonly watches?: readonly Watch[];
  /** Watches that only bring a key forward. Nothing would be left undone without them. */
  readonly hints?: readonly Watch[];
  /** More keys for a sweep. */
  keys?(): Iterable<string>;
  /**
   * Brings one key up to date. It throws to be tried again, unless the error is `final`: that waits for a watch. It
   * leaves the logging to the loop.
   */
  reconcile(key: string, context: Context): Promise<Outcome> | Promise<void>;
  /** Two minutes, unless given. */
  readonly timeoutMs?: number;
  /** For keys that are dear to reconcile: the changes that come within this time share one reconcile. */
  debounceMs?(key: string): number;
  /** Stops the controller before its process stops. */
  readonly signal?: AbortSignal;
}

/** What the loop needs of the process that it runs in. */
export interface ControllerHost<Context> {
  readonly clock: Clock;
  readonly log: Logger;
  readonly tasks: Tasks;
  readonly metrics: ControllerMetrics;
  readonly timeSlice: TimeSlice;
  /** False for a key that is known to be another replica's. */
  accepts(key: string): boolean;
  /** Nothing if the caches and the leases are fit to act on, or else what to wait for before asking again. */
  whenReady(signal: AbortSignal): Promise<void> | undefined;
  /** Nothing unless this replica holds the key's lease just now. */
  contextFor(key: string, deadline: Deadline, lane: Lane): Context | undefined;
  isOwnWrite(object: KubeObject): boolean;
  /** Waits until the caches show the write that a reconcile has lost a race to. */
  catchUp(signal: AbortSignal): Promise<void>;
}
