import type { Entry } from '../contract.ts';

/** A whole store at one revision. Values are as in Redis, so what is encrypted there is encrypted here. */
export interface Backup {
  readonly revision: number;
  readonly takenAt: string;
  readonly collections: ReadonlyMap<string, readonly Entry[]>;
}

export const sizeOf = ({ collections }: Backup): number =>
  [...collections.values()].reduce((sum, { length }) => sum + length, 0);
