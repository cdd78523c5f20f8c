import { compareText } from '@flotilla/base/json';

/** The first few in the order of their keys. It never sorts more than twice that many, however long the list. */
export function firstBy<T>(keyOf: (one: T) => string, count: number, all: Iterable<T>, after = ''): T[] {
  const first: { one: T; key: string }[] = [];
  let bound: string | undefined;
  function trim() {
    first.sort((a, b) => compareText(a.key, b.key)).splice(count);
    bound = first[count - 1]?.key;
  }
  for (const one of all) {
    const key = keyOf(one);
    if (key <= after || (bound !== undefined && key >= bound)) continue;
    if (first.push({ one, key }) === 2 * count) trim();
  }
  trim();
  return first.map(({ one }) => one);
}
