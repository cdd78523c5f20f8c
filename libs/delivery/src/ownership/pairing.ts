// Which item of a manifest's list has become which item of the copy's.
import { jsonEqual, stringAt, valueAt } from '@flotilla/base/json';

type IsSame = (ours: unknown, theirs: unknown) => boolean;

/** For each of `desired`, its index in `live` or -1. Each test gets what the earlier ones left, and equals go in order. */
function pairedBy(desired: readonly unknown[], live: readonly unknown[], ...tests: IsSame[]): number[] {
  const [partners, taken] = [desired.map(() => -1), new Set<number>()];
  for (const isSame of tests) {
    for (const [index, item] of desired.entries()) {
      if (partners[index] !== -1) continue;
      const partner = live.findIndex((other, at) => !taken.has(at) && isSame(item, other));
      partners[index] = partner;
      taken.add(partner);
    }
  }
  return partners;
}

/** With no keys, the list is a set. A key that the manifest leaves out, such as a port's protocol, has been defaulted. */
export function pairByKeys(desired: readonly unknown[], live: readonly unknown[], keys: readonly string[]): number[] {
  if (keys.length === 0) return pairedBy(desired, live, jsonEqual);
  return pairedBy(
    desired,
    live,
    (ours, theirs) => keys.every((key) => valueAt(ours, key) === valueAt(theirs, key)),
    (ours, theirs) => keys.every((key) => (valueAt(ours, key) ?? valueAt(theirs, key)) === valueAt(theirs, key)),
  );
}

/** For a list whose keys are not known: by name where items have one, and otherwise by place if the lengths agree. */
export function pairByGuess(desired: readonly unknown[], live: readonly unknown[]): number[] {
  if (desired.every((item) => stringAt(item, 'name') !== undefined)) return pairByKeys(desired, live, ['name']);
  return desired.map((_, index) => (desired.length === live.length ? index : -1));
}
