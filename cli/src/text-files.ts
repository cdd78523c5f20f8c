import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { FlotillaError, messageOf, own, stringAt } from '@flotilla/model';

const CAUSES = { ENOENT: 'there is no such file', EISDIR: 'it is a directory', EACCES: 'permission is denied' };

/** UTF-8, or UTF-16 with a byte-order mark, which is what Windows PowerShell's `>` writes. */
function decodeText(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** `-` is standard input. */
export async function readText(path: string): Promise<string> {
  try {
    return decodeText(await (path === '-' ? buffer(process.stdin) : readFile(path)));
  } catch (cause) {
    const why = own(CAUSES, stringAt(cause, 'code') ?? '') ?? messageOf(cause);
    throw new FlotillaError('BadRequest', `cannot read ${path}: ${why}`, { cause });
  }
}
