import { groupBy } from '../group-by.ts';
import { digestOf } from '../hash.ts';
import { isList, isObject, jsonEqual, own, stringAt } from './values.ts';

export interface Difference {
  /** Such as `spec.containers[0].image`. */
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
}

type Pair = readonly [before: number | undefined, after: number | undefined];

/** Containers, variables, ports and volumes go by their names. Anything else is known by its content. */
function identityOf(item: unknown): string {
  const name = stringAt(item, 'name');
  return name === undefined ? digestOf([item]) : `name ${name}`;
}

/** Which item has become which, by index. Between two that have stayed, the rest are paired in order. */
function pairsOf(before: readonly unknown[], after: readonly unknown[]): Pair[] {
  if (before.length === after.length) return before.map((_, index) => [index, index]);
  const pairs: Pair[] = [];
  let [from, to] = [0, 0];
  function pairUpTo(fromEnd: number, toEnd: number): void {
    while (from < fromEnd || to < toEnd) {
      pairs.push([from < fromEnd ? from++ : undefined, to < toEnd ? to++ : undefined]);
    }
  }
  const lastFirst = groupBy([...after.keys()].reverse(), (index) => identityOf(after[index]));
  for (const [index, item] of before.entries()) {
    const candidates = lastFirst.get(identityOf(item));
    let found = candidates?.pop();
    while (found !== undefined && found < to) found = candidates?.pop();
    if (found === undefined) continue;
    pairUpTo(index, found);
    pairUpTo(index + 1, found + 1);
  }
  pairUpTo(before.length, after.length);
  return pairs;
}

/** The deepest places at which two values differ. An item has its new index, or if it has gone its old one. */
export function differencesOf(before: unknown, after: unknown, path = ''): Difference[] {
  if (jsonEqual(before, after)) return [];
  if (isList(before) && isList(after)) {
    return pairsOf(before, after).flatMap(([from, to]) =>
      differencesOf(before[from ?? -1], after[to ?? -1], `${path}[${to ?? from ?? 0}]`),
    );
  }
  if (!isObject(before) || !isObject(after)) return [{ path, before, after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    differencesOf(own(before, key), own(after, key), path ? `${path}.${key}` : key),
  );
}
