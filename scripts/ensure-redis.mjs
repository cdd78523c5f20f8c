// Installs Redis from the system's package manager if neither it nor Valkey is there.
// With --optional, failing to is not an error.
import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline/promises';

/** Each manager's steps. The last installs. */
const RECIPES = Object.entries({
  'apt-get': ['update -qq', 'install -y -qq --no-install-recommends redis-server'],
  dnf: ['install -y redis'],
  apk: ['add redis'],
  pacman: ['-S --noconfirm valkey'],
  zypper: ['install -y redis'],
  brew: ['install redis'],
});

/** @param {string} program */
const exists = (program) => !spawnSync(program, ['--version']).error;
const hasRedis = () => ['redis-server', 'valkey-server'].some(exists);

/** @param {string} question */
async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => 'no');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function install() {
  const [manager, steps] = RECIPES.find(([name]) => exists(name)) ?? [];
  if (!manager || !steps) return;
  const isRoot = process.getuid?.() === 0;
  const commands = steps.map((step) => `${isRoot || manager === 'brew' ? '' : 'sudo '}${manager} ${step}`);
  if (!isRoot && !(await agrees(`Flotilla keeps its data in Redis. Run "${commands.join('; ')}"?`))) return;
  console.log(`Installing Redis with ${manager}...`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const [program = '', ...args] of commands.map((command) => command.split(' '))) {
    spawnSync(program, args, { stdio: ['inherit', 'ignore', 'inherit'], env });
  }
}

if (!hasRedis()) await install();
if (!hasRedis()) {
  console.error('Redis is not installed. Put redis-server (7.0 or later) or valkey-server on the PATH.');
  if (!process.argv.includes('--optional')) process.exit(1);
}
