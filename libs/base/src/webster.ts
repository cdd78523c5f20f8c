import { fnv1a } from './hash.ts';
import { compareText } from './json/values.ts';

export interface Weighted {
  readonly name: string;
  readonly weight: number;
}

/** Replicas by cluster. */
export type Shares = ReadonlyMap<string, number>;

/** Half of all workloads break ties the other way, so that the first cluster by name does not get every odd replica. */
export const tiesDescendFor = (uid = ''): boolean => uid !== '' && fnv1a(uid) % 2 === 1;

/** Far more than a double's error in a share of two billion seats. */
const SLACK = 0.001;

interface Claim extends Weighted {
  /** How many seats its party has before this one. */
  readonly seat: number;
  readonly quotient: number;
}

/** Division keeps the order of what it can tell apart. Only equal quotients need exact arithmetic. */
function exactOrder(a: Claim, b: Claim): number {
  if (a.weight === b.weight) return a.seat - b.seat;
  const crossed = (one: Claim, other: Claim) => BigInt(one.weight) * BigInt(2 * other.seat + 1);
  return Number(crossed(b, a) - crossed(a, b)) || a.seat - b.seat;
}

/** Counting from 1. A typed array sorts many times faster than a list with a comparer. */
const nthGreatest = (values: readonly number[], n: number) =>
  new Float64Array(values).sort()[values.length - n] ?? Infinity;

/**
 * Webster's method: each seat in turn goes to the greatest weight / (2 × seats + 1). Its shares never shrink when the
 * total grows. Only the last few seats are in doubt, so only they are contested. Parties with no seat are left out.
 */
export function webster(seats: number, parties: readonly Weighted[], tiesDescend: boolean): Shares {
  const shares = new Map<string, number>();
  const total = parties.reduce((sum, { weight }) => sum + weight, 0);
  if (total === 0) return shares;

  // Rounding a party's exact part of n is off by half a seat at most, so these bracket its true share.
  const [least, most] = [Math.max(seats - parties.length / 2, 0) / total, (seats + parties.length / 2) / total];
  const claims: Claim[] = [];
  let left = seats;
  for (const { name, weight } of parties) {
    const certain = Math.floor(weight * least + 0.5 - SLACK);
    if (certain > 0) shares.set(name, certain);
    left -= certain;
    for (let seat = certain; seat < weight * most - 0.5 + SLACK; seat++) {
      claims.push({ name, weight, seat, quotient: weight / (2 * seat + 1) });
    }
  }

  const lowestWinning = nthGreatest(
    claims.map(({ quotient }) => quotient),
    left,
  );
  const tied = claims
    .filter(({ quotient }) => quotient === lowestWinning)
    .sort((a, b) => exactOrder(a, b) || compareText(a.name, b.name) * (tiesDescend ? -1 : 1));
  const clear = claims.filter(({ quotient }) => quotient > lowestWinning);
  for (const { name, seat } of clear.concat(tied.slice(0, left - clear.length))) shares.set(name, seat + 1);
  return shares;
}
