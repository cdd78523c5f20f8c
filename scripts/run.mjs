import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** @type {(program: string, ...args: string[]) => void} */
export function run(program, ...args) {
  execFileSync(program, args, { cwd: root, stdio: 'inherit' });
}
