import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { syncDirectory } from '@flotilla/base/directories';

/** Follows the name of a file until it is whole. */
export const UNFINISHED_SUFFIX = /\.\d+\.partial$/;

/** The file appears whole and synced, or stays as it was. `write` must pipe into the stream, and wait for its end. */
export async function saveWhole(path: string, write: (output: Writable) => Promise<void>): Promise<void> {
  const unfinished = `${path}.${process.pid}.partial`;
  const output = createWriteStream(unfinished, { mode: 0o600, flush: true });
  try {
    await once(output, 'ready');
    await write(output);
    await rename(unfinished, path);
  } finally {
    output.destroy();
    await rm(unfinished, { force: true });
  }
  // Or a power cut could undo the rename, and not the deletions of older backups that follow it.
  await syncDirectory(dirname(path));
}
