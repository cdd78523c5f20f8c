import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import type { CommonOptions } from './options.ts';
import { encryptionKeysFor, openCredentials } from './security.ts';

/** Makes the secrets that are missing, and keeps those that are there. */
export async function init(
  options: Pick<CommonOptions, 'dataDir' | 'redisPasswordFile' | 'encryptionKeyFile'>,
): Promise<void> {
  const { dataDir, redisPasswordFile } = options;
  await openCredentials(dataDir);
  await encryptionKeysFor(options);
  if (!redisPasswordFile || existsSync(redisPasswordFile)) return;
  const draft = `${redisPasswordFile}.${process.pid}`;
  // Redis runs as another user, and reads it through the group.
  await writeFile(draft, randomBytes(24).toString('hex'), { mode: 0o640, flush: true });
  await rename(draft, redisPasswordFile);
}
