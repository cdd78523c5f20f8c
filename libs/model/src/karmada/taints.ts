import type { Toleration } from './placement.ts';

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
