import { resolve } from 'node:path';

/** A path that can be pasted into a shell in any directory. */
export function shellPath(path: string): string {
  const absolute = resolve(path);
  return /^[\w./-]+$/.test(absolute) ? absolute : `'${absolute.replaceAll("'", "'\\''")}'`;
}

/** How to run this command again: by its name, if that is how it was run. */
export function invocation(): string {
  const script = process.argv[1] ?? '';
  return script.endsWith('.mjs') ? `node ${shellPath(script)}` : 'flotilla';
}
