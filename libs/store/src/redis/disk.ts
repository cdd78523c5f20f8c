// The disk of a Redis on this machine. With `appendfsync always`, Redis exits when that is full, and cannot even log why.
import { statfsSync } from 'node:fs';
import { describeBytes } from '@flotilla/base';

/** With less, Redis would stop again at one of its next writes. */
const FULL_BYTES = 1 << 20;
const [LOW_BYTES, LOW_RATIO] = [256 << 20, 0.2];

function spaceIn(directory: string): { free: number; total: number } {
  try {
    const { bavail, blocks, bsize } = statfsSync(directory);
    // Some file systems give no figures.
    if (blocks > 0) return { free: bavail * bsize, total: blocks * bsize };
  } catch {
    // Then nothing is known against it.
  }
  return { free: Infinity, total: Infinity };
}

export const isDiskFull = (directory: string): boolean => spaceIn(directory).free < FULL_BYTES;

export const diskIsFull = (directory: string): string =>
  `Redis cannot run, because the disk of ${directory} is full: free some space there`;

export function diskWarning(directory: string): string | undefined {
  const { free, total } = spaceIn(directory);
  if (free >= Math.min(LOW_BYTES, total * LOW_RATIO)) return undefined;
  return `The disk of ${directory} has ${describeBytes(free)} left, and Redis stops when it is full`;
}
