import { resolve } from 'node:path';

/** A path that can be pasted into a shell in any directory. */
export function shellPath(path: string): string {
  const absolute = resolve(path);
  return /^[\w./-]+$/.test(absolute) ? absolute : `'${absolute.replaceAll("'", "'\\''")}'`;
}
