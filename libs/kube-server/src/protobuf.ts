// kubectl's typed commands and Helm send built-in kinds as protobuf. This turns such a body into the JSON it stands for.
import { FlotillaError, messageOf, timestamp } from '@flotilla/base';
import { type JsonObject, own, parseUntrustedJson, stringAt } from '@flotilla/base/json';
import protobuf, { type Reader } from 'protobufjs/minimal.js';
import generated from './generated/protobuf.json';
import { TOKEN_REQUEST_MESSAGES } from './token-request-type.ts';

/** Fields by number, as `[JSON name, type, shape]`. No message holds itself, so a body cannot make the decoder go deep. */
type Message = Readonly<Record<string, readonly string[]>>;
const messages: Readonly<Record<string, Message>> = { ...generated.messages, ...TOKEN_REQUEST_MESSAGES };

export const MAGIC = Buffer.from('k8s\0');
const VARINT = 0;
export const LENGTH_DELIMITED = 2;
/** Those of the years 0 to 9999, which RFC 3339 can write. */
const [MIN_SECONDS, MAX_SECONDS] = [-62_167_219_200, 253_402_300_799];

const field = (name: string, type: string) => [name, type, 'one'];
const TEXT = { 1: field('text', 'string') };
const INSTANT = { 1: field('seconds', 'int'), 2: field('nanos', 'int') };
const embeddedJson = ({ text }: JsonObject) =>
  typeof text === 'string' && text ? parseUntrustedJson(text) : undefined;

function instant({ seconds, nanos = 0 }: JsonObject): string | undefined {
  if (seconds === undefined) return undefined;
  const [whole, part] = [Number(seconds), Number(nanos)];
  if (whole < MIN_SECONDS || whole > MAX_SECONDS || part < 0 || part >= 1e9) {
    throw new Error('a time is out of range');
  }
  return timestamp(whole * 1000);
}

/** Not the library's, which recurses into groups. Kubernetes has none. */
export function skipField(reader: Reader, wireType: number): Reader {
  if (![VARINT, 1, LENGTH_DELIMITED, 5].includes(wireType)) throw new Error(`wire type ${wireType} is not in use`);
  return reader.skipType(wireType);
}

function fitsWireType(type: string, shape: string, wireType: number): boolean {
  if (shape === 'map' || (type !== 'int' && type !== 'bool')) return wireType === LENGTH_DELIMITED;
  return wireType === VARINT || (type === 'int' && shape === 'list' && wireType === LENGTH_DELIMITED);
}

/** Messages that JSON shows as something other than an object, by the last part of their name. */
const SPECIAL: Record<string, [Message, (fields: JsonObject) => unknown]> = {
  Quantity: [TEXT, ({ text }) => text],
  RawExtension: [TEXT, embeddedJson],
  FieldsV1: [TEXT, embeddedJson],
  Time: [INSTANT, instant],
  MicroTime: [
    INSTANT,
    (fields) =>
      instant(fields)?.replace('Z', `.${String(Math.floor(Number(fields.nanos ?? 0) / 1000)).padStart(6, '0')}Z`),
  ],
  IntOrString: [
    { 1: field('isText', 'int'), 2: field('number', 'int'), 3: field('text', 'string') },
    ({ isText, number, text }) => (isText ? text : number),
  ],
};

function readValue(reader: Reader, type: string): unknown {
  if (type === 'bool') return reader.bool();
  if (type === 'int') {
    const { low, high } = reader.int64();
    const value = (BigInt(high) << 32n) | BigInt(low >>> 0);
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }
  const bytes = reader.bytes() as Buffer;
  if (type === 'string') return bytes.toString();
  if (type === 'bytes') return bytes.toString('base64');
  if (type === 'buffer') return bytes;
  const special = own(SPECIAL, type.slice(type.lastIndexOf('.') + 1));
  return special ? special[1](readMessage(bytes, special[0])) : readMessage(bytes, own(messages, type) ?? {});
}

function readItems(reader: Reader, type: string, wireType: number): unknown[] {
  if (type !== 'int' || wireType !== LENGTH_DELIMITED) return [readValue(reader, type)];
  const items = [];
  for (const packed = protobuf.Reader.create(reader.bytes()); packed.pos < packed.len;) {
    items.push(readValue(packed, type));
  }
  return items;
}

function itemsFor<T>(all: Map<string, T[]>, name: string): T[] {
  const items = all.get(name) ?? [];
  all.set(name, items);
  return items;
}

function readMessage(bytes: Uint8Array, message: Message): JsonObject {
  const fields = new Map<string, unknown>();
  const lists = new Map<string, unknown[]>();
  const maps = new Map<string, [string, unknown][]>();

  for (const reader = protobuf.Reader.create(bytes); reader.pos < reader.len;) {
    const tag = reader.uint32();
    const [name = '', type = '', shape] = own(message, String(tag >>> 3)) ?? [];
    if (shape === undefined) skipField(reader, tag & 7);
    else if (!fitsWireType(type, shape, tag & 7)) throw new Error(`"${name}" has the wrong wire type`);
    else if (shape === 'list') {
      for (const item of readItems(reader, type, tag & 7)) itemsFor(lists, name).push(item ?? null);
    } else if (shape === 'map') {
      const entry = readMessage(reader.bytes(), { 1: field('key', 'string'), 2: field('value', type) });
      itemsFor(maps, name).push([stringAt(entry, 'key') ?? '', entry.value ?? '']);
    } else if (shape === 'inline') {
      for (const [key, value] of Object.entries(readValue(reader, type) as JsonObject)) fields.set(key, value);
    } else {
      // Go writes a field that is not a pointer even when it is unset.
      const value = readValue(reader, type);
      if (value !== undefined && (value || shape !== 'omit-zero')) fields.set(name, value);
    }
  }
  for (const [name, entries] of maps) fields.set(name, Object.fromEntries(entries));
  return Object.fromEntries([...fields, ...lists]);
}

export const takesProtobuf = (schemaName: string | undefined): schemaName is string =>
  own(messages, schemaName ?? '') !== undefined;

export function envelopeIn(body: Buffer): Buffer {
  if (!body.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error('it does not start with "k8s\\0"');
  return body.subarray(MAGIC.length);
}

export function decodeProtobuf(body: Buffer, schemaName: string): JsonObject {
  try {
    const envelope = readMessage(envelopeIn(body), {
      1: field('type', 'buffer'),
      2: field('raw', 'buffer'),
    });
    const part = (name: string) => (envelope[name] as Buffer | undefined) ?? Buffer.alloc(0);
    const type = readMessage(part('type'), { 1: field('apiVersion', 'string'), 2: field('kind', 'string') });
    const kind = stringAt(type, 'kind') ?? '';
    if (!schemaName.endsWith(`.${kind}`)) throw new Error(`kind "${kind}" does not belong here`);
    return { ...readMessage(part('raw'), own(messages, schemaName) ?? {}), ...type };
  } catch (cause) {
    throw new FlotillaError('BadRequest', `malformed protobuf: ${messageOf(cause)}`, { cause });
  }
}
