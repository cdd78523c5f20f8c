// The columns of `kubectl get`.
import { compileJsonPath, listAt, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '../object.ts';

export interface Column {
  readonly name: string;
  readonly cell: (object: KubeObject, now: number) => unknown;
  readonly type?: string;
  /** Shown only with `-o wide`, after the age. */
  readonly wide?: boolean;
}

export const NONE = '<none>';

export const valuesAt = (path: string) => compileJsonPath(`.${path}`) ?? (() => []);

/** Several values are joined by commas. */
export function column(name: string, path: string, absent: unknown = ''): Column {
  const read = valuesAt(path);
  return {
    name,
    cell(object) {
      const values = read(object);
      return values.length > 1 ? values.join(',') : (values[0] ?? absent);
    },
  };
}

export const wide = (narrow: Column): Column => ({ ...narrow, wide: true });

export function ageOf(time: unknown, now: number): string {
  const seconds = Math.max(0, (now - Date.parse(String(time))) / 1000);
  const units = [
    ['d', 86_400],
    ['h', 3600],
    ['m', 60],
  ] as const;
  const [unit, length] = units.find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return isNaN(seconds) ? NONE : `${Math.floor(seconds / length)}${unit}`;
}

export const conditionColumn = (type: string): Column => ({
  name: type,
  cell: (object) => {
    const found = listAt(object, 'status', 'conditions').find((one) => stringAt(one, 'type') === type);
    return stringAt(found, 'status') ?? '';
  },
});
