// A backup on disk: gzipped JSON lines, a header and then one for each entry.
import { createHash } from 'node:crypto';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip, gunzipSync, type ZlibOptions } from 'node:zlib';
import { FlotillaError, messageOf } from '@flotilla/base';
import { numberAt, stringAt } from '@flotilla/base/json';
import { tooNew } from '../redis/format.ts';
import type { WholeEntry } from '../redis/whole-entries.ts';
import { type Backup, sizeOf } from './backup.ts';

const KIND = 'FlotillaBackup';
/** Of the file. It has whole objects however Redis holds them, so an earlier release can restore it. */
const FORMAT = 1;
const [GZIP_MAGIC, NEWLINE] = [0x1f, 0x0a];
/** Enough of the start of a file for its header, whether packed or not. */
const HEADER_BYTES = 4096;
/** Twice what the largest object can take. */
const MAX_LINE_BYTES = 64 << 20;

function* entryLines({ collections }: Backup): Iterable<string> {
  for (const [collection, entries] of collections) {
    for (const { key, revision, value } of entries) yield `${JSON.stringify({ collection, key, revision, value })}\n`;
  }
}

/** gzip's own checksum is lost if something unpacks the file on its way. */
function checksumOf(backup: Backup): string {
  const hash = createHash('sha256').update(`${backup.revision}\n`);
  for (const line of entryLines(backup)) hash.update(line);
  return hash.digest('hex');
}

export function writeBackup(backup: Backup, output: Writable): Promise<void> {
  const { revision, takenAt } = backup;
  const header = { kind: KIND, format: FORMAT, revision, takenAt, entries: sizeOf(backup), sha256: checksumOf(backup) };
  function* lines() {
    yield `${JSON.stringify(header)}\n`;
    yield* entryLines(backup);
  }
  return pipeline(Readable.from(lines()), createGzip(), output);
}

/** Not `readline`, which also ends a line at U+2028, nor one string, which the whole may be too long for. */
function* linesIn(bytes: Buffer, name: string): Generator<[number: number, text: string]> {
  for (let [start, number] = [0, 1]; start < bytes.length; number++) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    if (end - start > MAX_LINE_BYTES) throw damaged(name, `line ${number} has more than 64 MiB`);
    const text = bytes.toString('utf8', start, end).trim();
    if (text) yield [number, text];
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

function unpacked(bytes: Buffer, name: string, options?: ZlibOptions): Buffer {
  try {
    return bytes[0] === GZIP_MAGIC ? gunzipSync(bytes, options) : bytes;
  } catch (error) {
    throw damaged(name, messageOf(error));
  }
}

/** From the start alone, so that some other archive is refused before it is unpacked. */
function headerIn(bytes: Buffer, name: string): unknown {
  const isAll = bytes.length <= HEADER_BYTES;
  const start = unpacked(bytes.subarray(0, HEADER_BYTES), name, isAll ? {} : { finishFlush: constants.Z_SYNC_FLUSH });
  const [first] = linesIn(start, name);
  const header = parsed(first?.[1] ?? '');
  const format = numberAt(header, 'format');
  if (stringAt(header, 'kind') !== KIND || !format) {
    throw new FlotillaError('BadRequest', `${name} is not a file as flotilla backup wrote it`);
  }
  if (format > FORMAT) throw new FlotillaError('BadRequest', tooNew(name, format, FORMAT).message);
  return header;
}

/** Reads and checks all of it, whether it is still gzipped or not. */
export function parseBackup(bytes: Buffer, name: string): Backup {
  const header = headerIn(bytes, name);
  const collections = new Map<string, WholeEntry[]>();
  const lines = linesIn(unpacked(bytes, name), name);
  lines.next();
  for (const [number, line] of lines) {
    const record = parsed(line);
    const [collection, key, value] = ['collection', 'key', 'value'].map((field) => stringAt(record, field));
    const revision = numberAt(record, 'revision');
    if (!collection || !key || !value || !revision) throw damaged(name, `line ${number} is not an entry`);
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
  if (checksumOf(backup) !== stringAt(header, 'sha256')) throw damaged(name, 'its checksum does not match');
  return backup;
}
