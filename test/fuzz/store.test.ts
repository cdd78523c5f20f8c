import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { jsonEqual, stringifyJson } from '@flotilla/base/json';
import { parseBackup, writeBackup } from '@flotilla/store';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Codec, parseStatus, withBodies } from '../../libs/store/src/redis/codec.ts';
import { compress, decompress } from '../../libs/store/src/redis/compression.ts';
import { noEnvelope } from '../../libs/store/src/redis/envelope.ts';
import { writesIn } from '../../libs/store/src/redis/log-lines.ts';
import { PHRASES } from '../../libs/store/src/redis/phrases.ts';
import { fuzz, holds } from './fuzz.ts';
import { bytesLike, json, key, object, textLike } from './inputs.ts';

const entry = (name, revision) => ({ key: name, revision, value: `p{"metadata":{"name":"${name}"}}` });
const BACKUP = {
  revision: 9,
  takenAt: '2030-01-01T00:00:00Z',
  collections: new Map([
    ['a', [entry('x', 3), entry('ключ', 9)]],
    ['__proto__', [entry('y', 1)]],
  ]),
};
const output = new PassThrough();
const [packed] = await Promise.all([buffer(output), writeBackup(BACKUP, output)]);

/** The time is only shown, and the checksum does not cover it. */
const expectUnchanged = (read) => expect({ ...read, takenAt: BACKUP.takenAt }).toEqual(BACKUP);

fuzz('backup: a damaged file is refused, or is read as it was written', {
  ...bytesLike([packed, gunzipSync(packed)]),
  parse: (bytes) => parseBackup(bytes, 'file'),
  check: expectUnchanged,
});

fuzz('backup: so is one that was damaged before it was packed', {
  ...textLike([gunzipSync(packed).toString()]),
  parse: (text) => parseBackup(gzipSync(text), 'file'),
  check: expectUnchanged,
});

holds(
  'compression: any JSON comes back',
  fc.tuple(textLike(PHRASES, ...PHRASES).inputs, json, fc.constantFrom(1, 1000)),
  ([text, value, copies]) => {
    const written = stringifyJson(Array(copies).fill([text, value]));
    expect(decompress(compress(written)) === written).toBe(true);
  },
);

const large = fc
  .array(fc.tuple(key, json), { maxLength: 3 })
  .map((entries) => Object.fromEntries(entries.map(([name, value]) => [name, Array(1100).fill(value)])));

holds(
  'stored parts: make the object again',
  fc.record({ metadata: fc.record({ annotations: object }), spec: fc.oneof(json, large), status: object }),
  (stored) => {
    const codec = new Codec(noEnvelope);
    const { spec, status, bodies } = codec.encode('notes', 'key', stored);
    const whole = withBodies(
      codec.parseSpec(spec, 'notes', 'key'),
      new Map(bodies.map(({ hash, value }) => [hash, value])),
    );
    expect(jsonEqual({ ...whole, status: parseStatus(status) }, stored)).toBe(true);
  },
);

holds(
  "log lines: no key can pass for another line's",
  fc.array(textLike(['shop/web', 'a u - - 0 - "b"']).inputs, { maxLength: 4 }),
  (keys) => {
    const lines = keys.map((one) => `notes b 1 - 0 0 ${JSON.stringify(one)}`).join('\n');
    expect(writesIn(10, lines)).toMatchObject(
      keys.map((one, index) => ({
        collection: 'notes',
        key: one,
        revision: 11 + index,
        isBulk: true,
        before: { spec: 10 + index },
        after: { status: 11 + index },
      })),
    );
  },
);
