/** Remembers what is dear to work out, up to so many values. Then it starts afresh, which costs only time. */
export class Memo<T> {
  readonly #values = new Map<string, T>();

  constructor(private readonly limit: number) {}

  get(key: string, make: () => T): T {
    const known = this.#values.get(key);
    if (known !== undefined) return known;
    if (this.#values.size >= this.limit) this.#values.clear();
    const made = make();
    this.#values.set(key, made);
    return made;
  }
}
