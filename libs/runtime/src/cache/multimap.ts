/** A Set takes several times the memory of a short list. */
const MAX_LIST_LENGTH = 8;

/** Distinct keys, by value. Most values have one key, or a few. */
export class Multimap {
  readonly #groups = new Map<string, string | readonly string[] | Set<string>>();

  values(): Iterable<string> {
    return this.#groups.keys();
  }

  has(value: string): boolean {
    return this.#groups.has(value);
  }

  get(value: string): Iterable<string> {
    const group = this.#groups.get(value) ?? [];
    return typeof group === 'string' ? [group] : group;
  }

  count(value: string): number {
    const group = this.#groups.get(value) ?? [];
    return typeof group === 'string' ? 1 : group instanceof Set ? group.size : group.length;
  }

  add(value: string, key: string): void {
    const group = this.#groups.get(value);
    if (group instanceof Set) group.add(key);
    else this.#replace(value, this.#others(value, key).concat(key));
  }

  delete(value: string, key: string): void {
    const group = this.#groups.get(value);
    if (!(group instanceof Set)) this.#replace(value, this.#others(value, key));
    else if (group.delete(key) && group.size === 0) this.#groups.delete(value);
  }

  #others(value: string, key: string): string[] {
    return [...this.get(value)].filter((other) => other !== key);
  }

  #replace(value: string, keys: readonly string[]): void {
    const [first] = keys;
    if (first === undefined) this.#groups.delete(value);
    else this.#groups.set(value, keys.length === 1 ? first : keys.length > MAX_LIST_LENGTH ? new Set(keys) : keys);
  }
}
