interface Link {
  readonly key: string;
  previous?: Link;
  next?: Link;
}

/** Distinct keys in order of arrival. A Set would do, but V8 finds its first key by walking past all the deleted ones. */
export class Fifo {
  readonly #links = new Map<string, Link>();
  #head?: Link;
  #tail?: Link;

  get size(): number {
    return this.#links.size;
  }

  get first(): string | undefined {
    return this.#head?.key;
  }

  keys(): Iterable<string> {
    return this.#links.keys();
  }

  /** A key that is there already keeps its place. */
  add(key: string, goesFirst = false): void {
    if (this.#links.has(key)) return;
    const link: Link = { key, previous: goesFirst ? undefined : this.#tail, next: goesFirst ? this.#head : undefined };
    if (link.previous) link.previous.next = link;
    else this.#head = link;
    if (link.next) link.next.previous = link;
    else this.#tail = link;
    this.#links.set(key, link);
  }

  delete(key: string): boolean {
    const link = this.#links.get(key);
    if (!link) return false;
    if (link.previous) link.previous.next = link.next;
    else this.#head = link.next;
    if (link.next) link.next.previous = link.previous;
    else this.#tail = link.previous;
    return this.#links.delete(key);
  }
}
