import { randomBytes } from 'node:crypto';
import { realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { syncDirectory } from '@flotilla/base/directories';

/** A reader finds the old text or the new. Once this returns, the new one outlasts a power cut. */
export async function replaceFile(link: string, text: string): Promise<void> {
  const path = await realpath(link);
  const draft = `${path}.${randomBytes(8).toString('hex')}`;
  await writeFile(draft, text, { mode: (await stat(path)).mode, flush: true });
  await rename(draft, path);
  await syncDirectory(dirname(path));
}
