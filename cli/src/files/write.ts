import { rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { syncDirectory } from '@flotilla/base/directories';

/** The file appears whole. Once this returns, it outlasts a power cut. */
export async function writeWhole(path: string, text: string, mode: number): Promise<void> {
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, text, { mode, flush: true });
  await rename(draft, path);
  await syncDirectory(dirname(path));
}
