import { digestOf, groupBy } from '@flotilla/base';
import { stringifyJson, valueAt } from '@flotilla/base/json';

/** Without them, an item is known by the whole of it. */
type Keys = readonly string[] | undefined;

const identityOf = (item: unknown, keys: Keys) =>
  keys ? stringifyJson(keys.map((key) => valueAt(item, key))) : digestOf([item]);

/** A key that an item leaves out, such as a port's protocol, has been defaulted, and so matches anything. */
export const keysSetIn = (item: unknown, keys: readonly string[]): string[] =>
  keys.filter((key) => (valueAt(item, key) ?? undefined) !== undefined);

/** Gives the indexes of the items that agree with one on some keys, the last first. The caller may use them up. */
export function indexItems(items: readonly unknown[]): (item: unknown, keys: Keys) => number[] {
  const byKeys = new Map<string | undefined, Map<string, number[]>>();
  return (item, keys) => {
    const index = byKeys.get(keys?.join()) ?? groupBy([...items.keys()].reverse(), (at) => identityOf(items[at], keys));
    byKeys.set(keys?.join(), index);
    return index.get(identityOf(item, keys)) ?? [];
  };
}
