/**
 * How far another clock is ahead of ours, if it showed `reading` at some moment from `earliest` to `latest` by ours. It is
 * the least offset that fits, so a slow answer is never taken for a wrong clock.
 */
export const leastOffsetMs = (reading: number, earliest: number, latest: number): number =>
  reading - Math.min(Math.max(reading, earliest), latest);
