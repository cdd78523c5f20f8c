import type { Toleration } from '../placement/index.ts';
import type { Taint } from './kind.ts';

/** The key of the taint that `flotilla cordon` sets. */
export const CORDONED_TAINT = 'flotilla.dev/cordoned';
/** The key of the taint that `flotilla drain` sets. */
export const DRAINING_TAINT = 'flotilla.dev/draining';

interface TaintLike {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

const tolerates = ({ key, operator, value = '', effect }: Toleration, taint: TaintLike) =>
  (!effect || effect === taint.effect) &&
  (!key || key === taint.key) &&
  (operator === 'Exists' || value === (taint.value ?? ''));

/** The first taint, of a cluster or of a node, that keeps out what has these tolerations. */
export const untoleratedTaint = <T extends TaintLike>(
  taints: readonly T[] = [],
  tolerations: readonly Toleration[] = [],
): T | undefined =>
  taints.find((taint) => taint.effect !== 'PreferNoSchedule' && !tolerations.some((one) => tolerates(one, taint)));

export const describeTaint = ({ key, value, effect }: TaintLike): string =>
  `{${key}${value ? `=${value}` : ''}:${effect}}`;

/** Beyond a century, a toleration is as good as endless, and its end may not even be a date. */
const ENDLESS_SECONDS = 100 * 365 * 86_400;

export interface Expiry {
  readonly taint: Taint;
  /** 0 for a taint that is not tolerated at all. */
  readonly at: number;
}

/** The NoExecute taint that is the first to evict what has these tolerations, and when. */
export function firstExpiry(
  taints: readonly Taint[] = [],
  tolerations: readonly Toleration[] = [],
): Expiry | undefined {
  const expiries = taints.flatMap((taint) => {
    if (taint.effect !== 'NoExecute') return [];
    const toleration = tolerations.find((one) => tolerates(one, taint));
    if (!toleration) return { taint, at: 0 };
    const seconds = toleration.tolerationSeconds ?? Infinity;
    return seconds < ENDLESS_SECONDS
      ? { taint, at: Date.parse(taint.timeAdded ?? '') + (seconds > 0 ? seconds * 1000 : 0) }
      : [];
  });
  return expiries.sort((a, b) => a.at - b.at)[0];
}
