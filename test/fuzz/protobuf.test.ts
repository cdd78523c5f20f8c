import { builtIn } from '@flotilla/kube/built-in';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messages } from '../../libs/kube-server/src/generated/protobuf.json';
import { editProtobuf } from '../../libs/kube-server/src/protobuf-edit.ts';
import { decodeProtobuf, MAGIC } from '../../libs/kube-server/src/protobuf.ts';
import { expectJson, fuzz, holds } from './fuzz.ts';
import { bytesLike, key } from './inputs.ts';

const varint = (value) => (value < 128n ? [Number(value)] : [Number(value & 127n) | 128, ...varint(value >> 7n)]);
const integer = (number, value) =>
  Buffer.from([...varint(BigInt(number << 3)), ...varint(BigInt.asUintN(64, BigInt(value)))]);
function delimited(number, ...parts) {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint(BigInt((number << 3) | 2)), ...varint(BigInt(bytes.length))]), bytes]);
}
const enveloped = (raw) =>
  Buffer.concat([MAGIC, delimited(1, delimited(1, 'v1'), delimited(2, 'ConfigMap')), delimited(2, raw)]);
const decode = (body) => decodeProtobuf(body, builtIn.ConfigMap.builtInSchemaName);

const text = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 4 });
const contents = fc.record({
  name: text,
  generation: fc.bigInt({ min: 1n, max: 2n ** 63n - 1n }),
  seconds: fc.integer({ min: 0, max: 2 ** 33 }),
  entries: fc.array(fc.tuple(key, text), { minLength: 1, maxLength: 3 }),
});
const encode = ({ name, generation, seconds, entries }) =>
  Buffer.concat([
    delimited(
      1,
      delimited(1, name),
      integer(7, generation),
      delimited(8, integer(1, seconds)),
      delimited(17, delimited(7, delimited(1, '{"f:data":{}}'))),
    ),
    ...entries.map(([one, value]) => delimited(2, delimited(1, one), delimited(2, value))),
    integer(4, 1),
    delimited(99, 'of a newer release'),
  ]);

holds('protobuf: gives the JSON that it stands for', contents, (one) => {
  const { metadata, data, immutable } = decode(enveloped(encode(one)));
  expect([metadata.name, BigInt(metadata.generation), Date.parse(metadata.creationTimestamp), immutable]).toEqual([
    one.name,
    one.generation,
    one.seconds * 1000,
    true,
  ]);
  expect(new Map(Object.entries(data))).toEqual(new Map(one.entries));
});

fuzz('protobuf: a damaged object gives JSON', {
  ...bytesLike(contents.map(encode)),
  parse: (raw) => decode(enveloped(raw)),
  check: expectJson,
});

fuzz('protobuf: a damaged envelope gives JSON', {
  ...bytesLike(contents.map(encode).map(enveloped)),
  parse: decode,
  check: expectJson,
});

fuzz('protobuf: an edit changes its own field alone', {
  ...bytesLike(contents.map(encode)),
  parse: (raw) => [
    decode(enveloped(raw)),
    decode(editProtobuf(enveloped(raw), { 1: { 1: () => Buffer.from('new') } })),
  ],
  check([before, after]) {
    const unnamed = (object) => ({ ...object, metadata: { ...object.metadata, name: undefined } });
    expect(unnamed(after)).toEqual(unnamed(before));
    if (before.metadata?.name) expect(after.metadata.name).toBe('new');
  },
});

test('protobuf: no message holds itself', () => {
  const depthOf = (type, limit) =>
    limit === 0
      ? Infinity
      : 1 + Math.max(0, ...Object.values(messages[type] ?? {}).map(([, inner]) => depthOf(inner, limit - 1)));
  expect(Math.max(...Object.keys(messages).map((type) => depthOf(type, 20)))).toBeLessThan(20);
});

test.each([
  ['a number where text belongs', delimited(1, integer(1, 0)), '"name" has the wrong wire type'],
  ['groups inside groups', Buffer.alloc(100_000, (15 << 3) | 3), 'wire type 3 is not in use'],
  ['the year 10000', delimited(1, delimited(8, integer(1, 253_402_300_800))), 'a time is out of range'],
  [
    'deep JSON',
    delimited(1, delimited(17, delimited(7, delimited(1, '['.repeat(300), ']'.repeat(300))))),
    'nested more than 200',
  ],
])('protobuf: %s is refused', (_, raw, message) => {
  expect(() => decode(enveloped(raw))).toThrow(message);
});

test('protobuf: an entry with no key has the empty one', () => {
  expect(decode(enveloped(delimited(2, delimited(2, 'value')))).data).toEqual({ '': 'value' });
});
