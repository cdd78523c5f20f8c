import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { loadCredentials } from '@flotilla/auth';
import { credentialsDirectory } from './services.ts';

/** Makes the secrets that are missing, and keeps those that are there. */
export async function init({
  dataDir,
  redisPasswordFile,
}: {
  dataDir: string;
  redisPasswordFile?: string;
}): Promise<void> {
  await loadCredentials(credentialsDirectory(dataDir));
  if (!redisPasswordFile || existsSync(redisPasswordFile)) return;
  const draft = `${redisPasswordFile}.${process.pid}`;
  // Redis runs as another user, and reads it through the group.
  await writeFile(draft, randomBytes(24).toString('hex'), { mode: 0o640, flush: true });
  await rename(draft, redisPasswordFile);
}
