// `encryption.keys`: a key to a line, in hexadecimal. The first encrypts. A line may go on with `next`, or `retired TIME`.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { FlotillaError, type Rotation } from '@flotilla/base';
import { syncDirectory } from '@flotilla/base/directories';
import { replaceFile } from './replace-file.ts';

const ENTRY = /(?<!\S)([0-9a-f]{64})(?: +(next)| +retired +(\S+))?(?!\S)/gi;

export interface KeyFile extends Rotation<Buffer> {
  /** The services do not use them. They open the backups from before their time. */
  readonly retired: readonly { readonly key: Buffer; readonly time: string }[];
}

export const newEncryptionKey = (): Buffer => randomBytes(32);

/** With `make`, a file that is missing is made. */
export async function loadEncryptionKeys(path: string, { make }: { make: boolean }): Promise<KeyFile> {
  if (make && !existsSync(path)) {
    const draft = `${path}.${randomBytes(8).toString('hex')}`;
    await writeFile(draft, `${newEncryptionKey().toString('hex')}\n`, { mode: 0o600, flush: true });
    // Unlike a rename, this cannot replace a key that another service has just made.
    await link(draft, path)
      .catch((error: unknown) => (existsSync(path) ? undefined : Promise.reject(error as Error)))
      .finally(() => rm(draft));
    await syncDirectory(dirname(path));
  }
  const text = await readFile(path, 'utf8');
  const entries = [...text.matchAll(ENTRY)].map(([, hex = '', next, time]) => ({
    key: Buffer.from(hex, 'hex'),
    next,
    time,
  }));
  const [current, ...previous] = entries.filter(({ next, time }) => !next && !time).map(({ key }) => key);
  const [next, ...excess] = entries.filter((entry) => entry.next).map(({ key }) => key);
  if (!current || excess.length > 0 || text.replace(ENTRY, '').trim()) {
    throw new FlotillaError('BadRequest', `${path} must hold keys of 64 hexadecimal digits, one to a line`);
  }
  return { current, next, previous, retired: entries.flatMap(({ key, time }) => (time ? { key, time } : [])) };
}

export function saveEncryptionKeys(path: string, { current, next, previous, retired }: KeyFile): Promise<void> {
  const lines = [
    ...[current, ...previous].map((key) => key.toString('hex')),
    ...(next ? [`${next.toString('hex')} next`] : []),
    ...retired.map(({ key, time }) => `${key.toString('hex')} retired ${time}`),
  ];
  return replaceFile(path, `${lines.join('\n')}\n`);
}
