// Changes a few fields of a protobuf body, and keeps the bytes of all the others, whether or not they are known here.
import { FlotillaError, messageOf } from '@flotilla/base';
import protobuf from 'protobufjs/minimal.js';
import { envelopeIn, LENGTH_DELIMITED, MAGIC, skipField } from './protobuf.ts';

/** By field number: the edits inside a message, or what replaces a field. A field that is replaced by nothing goes. */
export interface FieldEdits {
  readonly [number: number]: FieldEdits | ((value: Buffer) => Buffer | undefined) | undefined;
}

function edited(message: Buffer, edits: FieldEdits): Buffer {
  const parts: Uint8Array[] = [];
  for (const reader = protobuf.Reader.create(message); reader.pos < reader.len;) {
    const [start, tag] = [reader.pos, reader.uint32()];
    const edit = (tag & 7) === LENGTH_DELIMITED ? edits[tag >>> 3] : undefined;
    if (!edit) {
      parts.push(message.subarray(start, skipField(reader, tag & 7).pos));
      continue;
    }
    const before = Buffer.from(reader.bytes());
    const after = typeof edit === 'function' ? edit(before) : edited(before, edit);
    if (after) parts.push(protobuf.Writer.create().uint32(tag).bytes(after).finish());
  }
  return Buffer.concat(parts);
}

/** A message's string of this number. */
export function protobufText(message: Buffer, number: number): string | undefined {
  let text: string | undefined;
  edited(message, { [number]: (value) => void (text = value.toString()) });
  return text;
}

/** `edits` are those of the object inside Kubernetes' envelope. */
export function editProtobuf(body: Buffer, edits: FieldEdits): Buffer {
  try {
    return Buffer.concat([MAGIC, edited(envelopeIn(body), { 2: edits })]);
  } catch (cause) {
    if (cause instanceof FlotillaError) throw cause;
    throw new FlotillaError('BadRequest', `malformed protobuf: ${messageOf(cause)}`, { cause });
  }
}
