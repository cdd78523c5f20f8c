import { counted } from '@flotilla/base';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** Such as `3 days`, whatever the sign. */
export function spanOf(milliseconds: number): string {
  const length = Math.abs(milliseconds);
  const [unit, size] = UNITS.find(([, size]) => length >= 2 * size) ?? ['second', 1000];
  return counted(Math.round(length / size), unit);
}
