import { type Change, Channel, type Lister } from '@flotilla/controller';
import type { KubeObject } from '@flotilla/kube';

/** Objects in memory, which controllers can watch. */
export class Collection<T extends KubeObject> extends Channel<Change<T>> implements Lister<T> {
  readonly #objects = new Map<string, T>();

  get size(): number {
    return this.#objects.size;
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  values(): T[] {
    return [...this.#objects.values()];
  }

  set(key: string, after: T | undefined, { isBulk = false, isStatusOnly = false } = {}): void {
    const before = this.#objects.get(key);
    if (after) this.#objects.set(key, after);
    else this.#objects.delete(key);
    const object = after ?? before;
    if (object) this.emit({ key, object, before, after, listed: false, isBulk, isStatusOnly });
  }
}
