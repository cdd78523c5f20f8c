import type { WholeEntry } from '../redis/whole-entries.ts';

/** A whole store at one revision. What is encrypted in Redis is encrypted here. */
export interface Backup {
  readonly revision: number;
  readonly takenAt: string;
  readonly collections: ReadonlyMap<string, readonly WholeEntry[]>;
}

export const sizeOf = ({ collections }: Backup): number =>
  [...collections.values()].reduce((sum, { length }) => sum + length, 0);
