// A backup on disk: gzipped JSON lines, a header and then one for each entry.
import { createHash } from 'node:crypto';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip, gunzipSync } from 'node:zlib';
import { FlotillaError, messageOf } from '@flotilla/base';
import { numberAt, stringAt } from '@flotilla/base/json';
import { tooNew } from '../redis/format.ts';
import type { WholeEntry } from '../redis/whole-entries.ts';
import { type Backup, sizeOf } from './backup.ts';

const KIND = 'FlotillaBackup';
/** Of the file. It has whole objects however Redis holds them, so an earlier release can restore it. */
const FORMAT = 1;
const GZIP_MAGIC = 0x1f;

function* entryLines({ collections }: Backup): Iterable<string> {
  for (const [collection, entries] of collections) {
    for (const { key, revision, value } of entries) yield `${JSON.stringify({ collection, key, revision, value })}\n`;
  }
}

/** gzip's own checksum is lost if something unpacks the file on its way. */
function digestOf(backup: Backup): string {
  const hash = createHash('sha256').update(`${backup.revision}\n`);
  for (const line of entryLines(backup)) hash.update(line);
  return hash.digest('hex');
}

export function writeBackup(backup: Backup, output: Writable): Promise<void> {
  const { revision, takenAt } = backup;
  const header = { kind: KIND, format: FORMAT, revision, takenAt, entries: sizeOf(backup), sha256: digestOf(backup) };
  function* lines() {
    yield `${JSON.stringify(header)}\n`;
    yield* entryLines(backup);
  }
  return pipeline(Readable.from(lines()), createGzip(), output);
}

/** Not `readline`, which also ends a line at U+2028, nor one string, which the whole may be too long for. */
function* linesIn(bytes: Buffer): Iterable<string> {
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf('\n', start);
    const end = found < 0 ? bytes.length : found;
    yield bytes.toString('utf8', start, end).trim();
    start = end + 1;
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

const damaged = (name: string, why: string) => new FlotillaError('BadRequest', `${name} is damaged: ${why}`);

function unpacked(bytes: Buffer, name: string): Buffer {
  try {
    return bytes[0] === GZIP_MAGIC ? gunzipSync(bytes) : bytes;
  } catch (error) {
    throw damaged(name, messageOf(error));
  }
}

/** Reads and checks all of it, whether it is still gzipped or not. */
export function parseBackup(bytes: Buffer, name: string): Backup {
  const [first = '', ...lines] = linesIn(unpacked(bytes, name));
  const header = parsed(first);
  const format = numberAt(header, 'format');
  if (stringAt(header, 'kind') !== KIND || !format) {
    throw new FlotillaError('BadRequest', `${name} is not a file as flotilla backup wrote it`);
  }
  if (format > FORMAT) throw tooNew(name, format, FORMAT);

  const collections = new Map<string, WholeEntry[]>();
  for (const [index, line] of lines.entries()) {
    if (!line) continue;
    const record = parsed(line);
    const [collection, key, value] = ['collection', 'key', 'value'].map((field) => stringAt(record, field));
    const revision = numberAt(record, 'revision');
    if (!collection || !key || !value || !revision) throw damaged(name, `line ${index + 2} is not an entry`);
    if (!collections.has(collection)) collections.set(collection, []);
    collections.get(collection)?.push({ key, revision, value });
  }
  const backup = {
    revision: numberAt(header, 'revision') ?? 0,
    takenAt: stringAt(header, 'takenAt') ?? '',
    collections,
  };
  const expected = numberAt(header, 'entries') ?? 0;
  if (sizeOf(backup) !== expected) throw damaged(name, `it has ${sizeOf(backup)} of ${expected} entries`);
  if (digestOf(backup) !== stringAt(header, 'sha256')) throw damaged(name, 'its checksum does not match');
  return backup;
}
