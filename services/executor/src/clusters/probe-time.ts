import { fnv1a } from '@flotilla/base';

/**
 * Each cluster has its own moment in the period. Clusters that were first probed together, as after a start, would
 * otherwise stay together, and hold up all else for a second in every ten.
 */
export function nextProbeAt(cluster: string, lastAt: number, periodMs: number): number {
  const sinceMoment = (lastAt + fnv1a(cluster)) % periodMs;
  return lastAt + periodMs - sinceMoment;
}
