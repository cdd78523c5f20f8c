import { open } from 'node:fs/promises';
import { stringAt } from './json/index.ts';

/** What systems and mounts say that cannot sync a directory. */
const CANNOT_SYNC = ['EINVAL', 'ENOTSUP', 'EISDIR', 'EACCES', 'EPERM'];

/** Until then, a power cut can undo the making or renaming of a file in it, though the file itself was synced. */
export async function syncDirectory(path: string): Promise<void> {
  try {
    const directory = await open(path);
    await directory.sync().finally(() => directory.close());
  } catch (error) {
    if (!CANNOT_SYNC.includes(stringAt(error, 'code') ?? '')) throw error;
  }
}
