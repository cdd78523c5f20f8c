// The run changes routes, firewall rules and mounts, and so starts itself again in namespaces of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { findRedisProgram } from '@flotilla/store';
import { requireMemberPrograms } from '../support/real-member.ts';

/** Each with its package in Debian. */
const PROGRAMS = {
  unshare: 'util-linux',
  ip: 'iproute2',
  nft: 'nftables',
  socat: 'socat',
  'mkfs.ext4': 'e2fsprogs',
  xfs_io: 'xfsprogs',
  cc: 'gcc',
};

export const isIsolated = () => process.env.FLOTILLA_CHAOS_ISOLATED === 'yes';

export function requireMachine() {
  if (process.platform !== 'linux' || process.getuid() !== 0) {
    throw new Error('it makes network namespaces and file systems, and so must run as root on Linux');
  }
  const missing = Object.entries(PROGRAMS).filter(([program]) => spawnSync(program, ['-V']).error);
  if (missing.length > 0) throw new Error(`install these first: ${missing.map(([, name]) => name).join(' ')}`);
  if (!findRedisProgram()) throw new Error('neither redis-server nor valkey-server is on the PATH');
  requireMemberPrograms();
}

/** Resolves to its exit status. */
export async function runIsolated() {
  const env = { ...process.env, FLOTILLA_CHAOS_ISOLATED: 'yes' };
  const child = spawn('unshare', ['--net', '--mount', ...process.argv], { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');
  return status ?? 1;
}
