import { fnv1a } from './hash.ts';
import { compareText } from './json.ts';

export interface Weighted {
  readonly name: string;
  readonly weight: number;
}

/** Replicas by cluster. */
export type Shares = ReadonlyMap<string, number>;

/** Half of all workloads break ties the other way, so that the first cluster by name does not get every odd replica. */
export const tiesDescendFor = (uid = ''): boolean => uid !== '' && fnv1a(uid) % 2 === 1;

/**
 * Webster's method: each seat in turn goes to the greatest weight / (2 × seats + 1). Its shares never shrink when the
 * total grows. Only the last few seats are in doubt, so only they are handed out one by one.
 */
export function webster(seats: number, parties: readonly Weighted[], tiesDescend: boolean): Shares {
  const all = parties.map(({ name, weight }) => ({ name, weight: BigInt(weight) }));
  const total = all.reduce((sum, { weight }) => sum + weight, 0n);
  if (total === 0n) return new Map();

  // Rounding a party's exact part of n is off by half a seat at most, so these bracket its true share.
  const rounded = (weight: bigint, n: number) => Number((2n * BigInt(n) * weight + total - 1n) / (2n * total));
  const margin = Math.ceil(all.length / 2);
  const shares = new Map<string, number>();
  const contested: { name: string; weight: bigint; seat: number }[] = [];
  let left = seats;
  for (const { name, weight } of all) {
    const certain = rounded(weight, Math.max(seats - margin, 0));
    shares.set(name, certain);
    left -= certain;
    for (let seat = certain, most = rounded(weight, seats + margin); seat < most; seat++) {
      contested.push({ name, weight, seat });
    }
  }

  contested.sort(
    (a, b) =>
      Number(b.weight * BigInt(2 * a.seat + 1) - a.weight * BigInt(2 * b.seat + 1)) ||
      a.seat - b.seat ||
      compareText(a.name, b.name) * (tiesDescend ? -1 : 1),
  );
  for (const { name, seat } of contested.slice(0, left)) shares.set(name, seat + 1);
  return shares;
}
