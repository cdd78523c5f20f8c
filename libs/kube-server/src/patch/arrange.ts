/** Puts the items that `order` names in that order. The others stay ahead of those that they were ahead of. */
export function arrange<T>(
  items: readonly T[],
  original: readonly T[],
  order: readonly T[],
  idOf: (item: T) => unknown,
): T[] {
  const positions = (list: readonly T[]) => new Map(list.map((item, index) => [idOf(item), index] as const).reverse());
  const [wanted, was] = [positions(order), positions(original)];
  const named = items.filter((item) => wanted.has(idOf(item)));
  const others = items.filter((item) => !wanted.has(idOf(item)));
  named.sort((a, b) => (wanted.get(idOf(a)) ?? 0) - (wanted.get(idOf(b)) ?? 0));

  let next = 0;
  const merged = named.flatMap((item) => {
    const start = next;
    while (next < others.length && (was.get(idOf(others[next] as T)) ?? 0) < (was.get(idOf(item)) ?? -1)) next++;
    return [...others.slice(start, next), item];
  });
  return [...merged, ...others.slice(next)];
}
