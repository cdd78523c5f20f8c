// Installs the workspace's dependencies unless they are as the lock file says. It needs only Node and npm.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './run.mjs';

const PNPM = 'pnpm@10.34.10';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Flotilla needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

const installed = join(root, 'node_modules/.pnpm/lock.yaml');
if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(join(root, 'pnpm-lock.yaml')))) {
  console.error('Installing dependencies...');
  // Without --ignore-scripts, the root's `prepare` would start this again.
  const options = [
    '--ignore-scripts',
    '--frozen-lockfile',
    '--prod=false',
    '--config.confirm-modules-purge=false',
    '--loglevel=error',
  ];
  run('npm', 'exec', '--yes', '--', PNPM, 'install', ...options);
}
