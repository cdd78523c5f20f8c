// Takes out of a write's body what the view put into the object, so that none of it is stored on the member.
import { FlotillaError } from '@flotilla/base';
import {
  filterKeys,
  isList,
  isObject,
  jsonEqual,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  stringifyJson,
  withValueAt,
} from '@flotilla/base/json';
import { SOURCE_ANNOTATION } from '@flotilla/kinds/resource-registry';
import { decodeYaml, editProtobuf, type FieldEdits, protobufText } from '@flotilla/kube-server';
import { qualifiedName } from '../members/names.ts';
import { OWN_VERSION, parsePosition } from './position.ts';

/** Where a write is going. */
export interface Destination {
  readonly cluster: string;
  readonly namespace?: string;
  readonly isPod: boolean;
  /** The request named the object as `CLUSTER:NAME`. */
  readonly isQualified: boolean;
}

function restorersFor({ cluster, namespace, isQualified }: Destination) {
  const prefix = qualifiedName(cluster, '');
  const fromElsewhere = () =>
    new FlotillaError('Conflict', `the object was not read from cluster "${cluster}", where this write would go`);
  return {
    name: (text: string) => (isQualified && text.startsWith(prefix) ? text.slice(prefix.length) : text),
    version: (text: string): string => {
      const position = parsePosition(text);
      if (!position) return text;
      const ofSource = position.get(cluster) ?? position.get(`${cluster}/${namespace ?? ''}`);
      if (ofSource === undefined) throw fromElsewhere();
      return position.get(OWN_VERSION) ?? ofSource;
    },
    checkSource: (source: string | undefined): void => {
      if (source !== undefined && source !== cluster) throw fromElsewhere();
    },
  };
}

function edited(value: JsonObject, path: readonly string[], edit: (text: string) => string): JsonObject {
  const text = stringAt(value, ...path);
  return text === undefined ? value : withValueAt(value, path, edit(text));
}

/** An object, a patch of one, or the options of a deletion. */
function restoreJson(sent: unknown, to: Destination): unknown {
  const { name, version, checkSource } = restorersFor(to);
  if (isList(sent)) {
    const isOfVersion = (step: unknown): step is JsonObject => stringAt(step, 'path') === '/metadata/resourceVersion';
    return sent.map((step) => (isOfVersion(step) ? edited(step, ['value'], version) : step));
  }
  if (!isObject(sent)) return sent;
  let value = edited(sent, ['metadata', 'name'], name);
  for (const parent of ['metadata', 'preconditions']) value = edited(value, [parent, 'resourceVersion'], version);
  if (to.isPod) value = edited(value, ['spec', 'nodeName'], name);
  const owners = listAt(sent, 'metadata', 'ownerReferences').map((one) =>
    isObject(one) ? edited(one, ['name'], name) : one,
  );
  if (owners.length > 0) value = withValueAt(value, ['metadata', 'ownerReferences'], owners);
  const source = stringAt(sent, 'metadata', 'annotations', SOURCE_ANNOTATION);
  if (source === undefined) return value;
  checkSource(source);
  const annotations = filterKeys(objectAt(sent, 'metadata', 'annotations'), (key) => key !== SOURCE_ANNOTATION);
  return withValueAt(value, ['metadata', 'annotations'], annotations);
}

/** The same by field numbers. Decoding it would drop the fields that only a newer member knows. */
function protobufEdits(to: Destination, method: string): FieldEdits {
  const { name, version, checkSource } = restorersFor(to);
  const text = (edit: (text: string) => string) => (bytes: Buffer) => Buffer.from(edit(bytes.toString()));
  if (method === 'DELETE') return { 2: { 2: text(version) } };
  function annotation(entry: Buffer): Buffer | undefined {
    if (protobufText(entry, 1) !== SOURCE_ANNOTATION) return entry;
    checkSource(protobufText(entry, 2));
    return undefined;
  }
  const metadata = { 1: text(name), 6: text(version), 12: annotation, 13: { 3: text(name) } };
  return { 1: metadata, ...(to.isPod && { 2: { 10: text(name) } }) };
}

export function restoreBody(method: string, contentType: string, body: Buffer, to: Destination): Buffer {
  if (body.length === 0) return body;
  if (contentType.includes('protobuf')) return editProtobuf(body, protobufEdits(to, method));
  if (!/^$|json|yaml/.test(contentType)) {
    throw new FlotillaError('UnsupportedMediaType', `Content-Type "${contentType}" is not accepted here: send JSON`);
  }
  const sent = decodeYaml(body);
  const restored = restoreJson(sent, to);
  return jsonEqual(sent, restored) ? body : Buffer.from(stringifyJson(restored));
}
