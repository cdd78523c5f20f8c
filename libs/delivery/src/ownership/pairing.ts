// Which item of a manifest's list has become which item of the copy's.
import { stringAt } from '@flotilla/base/json';
import { indexItems, keysSetIn } from './item-index.ts';

type KeysOf = (ours: unknown) => readonly string[] | undefined;

/** For each of `desired`, its index in `live` or -1. Each round gets what the earlier ones left, and equals go in order. */
function pairedBy(desired: readonly unknown[], live: readonly unknown[], ...rounds: KeysOf[]): number[] {
  const [partners, taken, matching] = [desired.map(() => -1), new Set<number>(), indexItems(live)];
  for (const keysOf of rounds) {
    for (const [index, item] of desired.entries()) {
      if (partners[index] !== -1) continue;
      const candidates = matching(item, keysOf(item));
      let partner = candidates.pop();
      while (partner !== undefined && taken.has(partner)) partner = candidates.pop();
      partners[index] = partner ?? -1;
      taken.add(partner ?? -1);
    }
  }
  return partners;
}

/** With no keys, the list is a set. */
export function pairByKeys(desired: readonly unknown[], live: readonly unknown[], keys: readonly string[]): number[] {
  if (keys.length === 0) return pairedBy(desired, live, () => undefined);
  return pairedBy(
    desired,
    live,
    () => keys,
    (ours) => keysSetIn(ours, keys),
  );
}

/** For a list whose keys are not known: by name where items have one, and otherwise by place if the lengths agree. */
export function pairByGuess(desired: readonly unknown[], live: readonly unknown[]): number[] {
  if (desired.every((item) => stringAt(item, 'name') !== undefined)) return pairByKeys(desired, live, ['name']);
  return desired.map((_, index) => (desired.length === live.length ? index : -1));
}
