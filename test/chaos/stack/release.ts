// The released version, from which every run begins.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandIn } from '../../released/interfaces/index.ts';

const COMMIT = 'e42bc09';
const CHECKOUT = join(tmpdir(), `flotilla-${COMMIT}`);

export const RELEASE = {
  command: commandIn(CHECKOUT),
  services: ['api', 'detector', 'scheduler', 'binding', 'interpreter', 'executor'],
};

/** From this repository's history, unless an earlier run has. */
export function buildRelease() {
  if (existsSync(RELEASE.command)) return;
  const [root, archive] = [fileURLToPath(new URL('../../..', import.meta.url)), join(CHECKOUT, 'source.tar')];
  mkdirSync(CHECKOUT, { recursive: true });
  execFileSync('git', ['archive', '--output', archive, COMMIT], { cwd: root });
  execFileSync('tar', ['-xf', archive], { cwd: CHECKOUT });
  execFileSync('npm', ['run', '--silent', 'build'], { cwd: CHECKOUT });
}
