import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import type { CommandSpec } from '../command-line/command.ts';
import { type CommonOptions, secretFlags } from './flags.ts';
import { encryptionKeysFor, openCredentials } from './security.ts';

/** Makes the secrets that are missing, and keeps those that are there. */
async function init(
  options: Pick<CommonOptions, 'dataDir' | 'redisPasswordFile' | 'encryptionKeyFile'>,
): Promise<void> {
  const { dataDir, redisPasswordFile } = options;
  await openCredentials(dataDir);
  await encryptionKeysFor(options);
  if (!redisPasswordFile || existsSync(redisPasswordFile)) return;
  const temporary = `${redisPasswordFile}.${process.pid}`;
  // Redis runs as another user, and reads it through the group.
  await writeFile(temporary, randomBytes(24).toString('hex'), { mode: 0o640, flush: true });
  await rename(temporary, redisPasswordFile);
}

export const initCommand: CommandSpec = {
  usage: 'init',
  description: 'make the credentials and the Redis password file, unless they exist',
  flags: secretFlags,
  examples: ['--data-dir /var/lib/flotilla'],
  run: init,
};
