import { frozenCopy } from '@flotilla/base/json';
import type { KubeObject } from './object.ts';

/** Freezes objects for a cache. Each shares all that it can with its earlier version, and with the last one of its kind. */
export class Compactor {
  readonly #lastByKind = new Map<string, KubeObject>();

  /** `earlier` may be any like object. It is of no use unless it is frozen. */
  frozen<T extends KubeObject>(object: T, earlier?: KubeObject): T {
    const last = this.#lastByKind.get(object.kind);
    const copy = frozenCopy(object, Object.isFrozen(earlier) ? earlier : undefined, last) as T;
    // New objects have no status, and come between those that have.
    const keepsStatus = copy.status === undefined && last?.status !== undefined;
    this.#lastByKind.set(object.kind, keepsStatus ? Object.freeze({ ...copy, status: last.status }) : copy);
    return copy;
  }
}
