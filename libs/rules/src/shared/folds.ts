// The ways in which one field of several clusters' statuses becomes one value.
import { isList, isObject, mapValues, own } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { KubeObject } from '@flotilla/kube';
import { addQuantities } from '@flotilla/kube/resources';
import { isEmpty } from './paths.ts';

export interface Tally {
  readonly template: KubeObject;
  readonly reports: readonly ClusterReport[];
  readonly now: number;
}

/** `values` has an entry for every cluster, in order, also for one that has no such field. `before` is the template's. */
export type Fold = (values: readonly unknown[], before: unknown, tally: Tally) => unknown;

export const present = (values: readonly unknown[]): unknown[] =>
  values.filter((value) => value !== '' && !isEmpty(value));

export const sum: Fold = (values) =>
  values.reduce<number>((total, value) => total + (typeof value === 'number' ? value : 0), 0);

export const sumOfQuantities: Fold = (values) => addQuantities(...present(values).map(String));

export const first: Fold = (values) => present(values)[0];

export const last: Fold = (values) => present(values).at(-1);

export const lastText: Fold = (values) => present(values).at(-1) ?? '';

export const concatenated: Fold = (values) => values.filter(isList).flat();

/** The fields of all, a later cluster's winning. */
export const united: Fold = (values) =>
  Object.fromEntries(values.filter(isObject).flatMap((one) => Object.entries(one)));

/** The value that scores highest, and of several the first. */
export const highestBy =
  (score: (value: unknown) => number) =>
  (values: readonly unknown[]): unknown =>
    present(values).reduce<unknown>(
      (best, value) => (best === undefined || score(value) > score(best) ? value : best),
      undefined,
    );

export const timeOf = (value: unknown): number => Date.parse(String(value)) || 0;

export const greatest = highestBy(Number);
export const latest = highestBy(timeOf);
export const earliest = highestBy((time) => -timeOf(time));

/** Scores a name by its place in the order. Those in one inner list are equal, and one that is not listed is lowest. */
export const rankIn =
  (...order: readonly (string | readonly string[])[]) =>
  (name: unknown): number =>
    order.findIndex((names) => [names].flat().includes(String(name)));

/** Nothing until every cluster has a value. */
export const onceAllHave =
  (fold: Fold): Fold =>
  (values, ...rest) =>
    present(values).length === values.length ? fold(values, ...rest) : undefined;

/** Leaves the template's value as it is when the fold gives nothing. */
export const orKept =
  (fold: Fold): Fold =>
  (values, before, tally) =>
    fold(values, before, tally) ?? before;

/** Does something else when no cluster has the workload. */
export const unlessUnplaced =
  (fold: Fold, otherwise: Fold): Fold =>
  (values, ...rest) =>
    (values.length > 0 ? fold : otherwise)(values, ...rest);

export const kept: Fold = (_, before) => before;

const fieldOf = (value: unknown, key: string) => (isObject(value) ? own(value, key) : undefined);

/** For an object: folds each of these fields. */
export const withFields =
  (folds: Readonly<Record<string, Fold>>) => (values: readonly unknown[], before: unknown, tally: Tally) =>
    mapValues(folds, (fold, key) =>
      fold(
        values.map((value) => fieldOf(value, key)),
        fieldOf(before, key),
        tally,
      ),
    );

/** For a map: folds the values of every key that some cluster has. */
export const byKey =
  (fold: Fold): Fold =>
  (values, ...rest) => {
    const keys = values.filter(isObject).flatMap((one) => Object.keys(one));
    return withFields(each(fold, ...keys))(values, ...rest);
  };

export const each = (fold: Fold, ...fields: readonly string[]): Record<string, Fold> =>
  Object.fromEntries(fields.map((field) => [field, fold]));
