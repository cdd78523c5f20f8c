// A backup on disk: gzipped JSON lines, a header and then one for each entry.
import { createInterface } from 'node:readline';
import { PassThrough, Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { FlotillaError, messageOf, numberAt, stringAt } from '@flotilla/model';
import type { Entry } from '../contract.ts';
import { FORMAT, tooNew } from '../redis/format.ts';
import { type Backup, sizeOf } from './backup.ts';

const KIND = 'FlotillaBackup';
const GZIP_MAGIC = 0x1f;

export function writeBackup(backup: Backup, output: Writable): Promise<void> {
  const { revision, takenAt, collections } = backup;
  function* lines() {
    yield `${JSON.stringify({ kind: KIND, format: FORMAT, revision, takenAt, entries: sizeOf(backup) })}\n`;
    for (const [collection, entries] of collections) {
      for (const entry of entries) yield `${JSON.stringify({ collection, ...entry })}\n`;
    }
  }
  return pipeline(Readable.from(lines()), createGzip(), output);
}

/** Whether it is still gzipped or not. */
async function* linesIn(input: Readable): AsyncIterable<string> {
  const chunks = (await input.toArray()) as Buffer[];
  const text = chunks[0]?.[0] === GZIP_MAGIC ? createGunzip() : new PassThrough();
  yield* createInterface({ input: Readable.from(chunks).pipe(text), crlfDelay: Infinity });
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Reads and checks all of it. */
export async function readBackup(input: Readable, name: string): Promise<Backup> {
  const foreign = new FlotillaError('BadRequest', `${name} is not a file that flotilla backup wrote`);
  const damaged = (why: string) => new FlotillaError('BadRequest', `${name} is damaged: ${why}`);
  const collections = new Map<string, Entry[]>();
  let [header, number]: [unknown, number] = [undefined, 0];
  try {
    for await (const line of linesIn(input)) {
      number++;
      if (!line.trim()) continue;
      const record = parsed(line.trim());
      if (header === undefined) {
        header = record;
        const format = numberAt(header, 'format');
        if (stringAt(header, 'kind') !== KIND || !format) throw foreign;
        if (format > FORMAT) throw tooNew(name, format);
        continue;
      }
      const [collection, key, value] = ['collection', 'key', 'value'].map((field) => stringAt(record, field));
      const revision = numberAt(record, 'revision');
      if (!collection || !key || !value || !revision) throw damaged(`line ${number} is not an entry`);
      if (!collections.has(collection)) collections.set(collection, []);
      collections.get(collection)?.push({ key, revision, value });
    }
  } catch (error) {
    throw stringAt(error, 'code')?.startsWith('Z_') ? damaged(messageOf(error)) : error;
  }
  const [revision, expected] = [numberAt(header, 'revision'), numberAt(header, 'entries')];
  if (!revision) throw foreign;
  const backup = { revision, takenAt: stringAt(header, 'takenAt') ?? '', collections };
  if (sizeOf(backup) !== expected) throw damaged(`it has ${sizeOf(backup)} of ${expected ?? 0} entries`);
  return backup;
}
