import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { CommandSpec } from '../command-line/command.ts';
import { writeWhole } from '../files/write.ts';
import { encryptionKeysFor, openCredentials } from './credentials.ts';
import { type CommonOptions, secretFlags } from './flags.ts';

/** Makes the secrets that are missing, and keeps those that are there. */
async function init(
  options: Pick<CommonOptions, 'dataDir' | 'redisPasswordFile' | 'encryptionKeyFile'>,
): Promise<void> {
  const { dataDir, redisPasswordFile } = options;
  await openCredentials(dataDir);
  await encryptionKeysFor(options);
  if (!redisPasswordFile || existsSync(redisPasswordFile)) return;
  // Redis runs as another user, and reads it through the group.
  await writeWhole(redisPasswordFile, randomBytes(24).toString('hex'), 0o640);
}

export const initCommand: CommandSpec = {
  usage: 'init',
  description: 'make the credentials and the Redis password file, unless they exist',
  flags: secretFlags,
  examples: ['--data-dir /var/lib/flotilla'],
  run: init,
};
