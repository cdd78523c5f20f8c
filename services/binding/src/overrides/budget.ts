const LIMITS = {
  entries: { max: 1_000_000, excess: 'go through more than a million fields and items: replace large values whole' },
  text: { max: 16 << 20, excess: 'parse more than 16 MiB of JSON and images: give each file one overrider' },
  // It is far slower to parse. This is still all that a stored object can hold.
  yaml: { max: 4 << 20, excess: 'parse more than 4 MiB of YAML: give each file one overrider' },
};

/**
 * What the overrides of one copy may cost. Each edit copies the maps and lists that it is within, or parses a text again,
 * so many edits of one large value would otherwise hold the process up for minutes.
 */
export class Budget {
  readonly #spent = { entries: 0, text: 0, yaml: 0 };

  spend(on: keyof typeof LIMITS, amount: number): void {
    this.#spent[on] += amount;
    if (this.#spent[on] > LIMITS[on].max) throw new Error(`the overrides ${LIMITS[on].excess}`);
  }
}
