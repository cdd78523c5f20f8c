import { inflateRawSync } from 'node:zlib';
import protobuf from 'protobufjs';

/**
 * @typedef {{ name: string, number: number, label: number, type: number, typeName: string,
 *   options?: { nullable: boolean } }} Field
 * @typedef {{ name: string, field: Field[], nestedType: Message[] }} Message
 * @typedef {{ name: string, package: string, messageType: Message[] }} File
 */

// The part of descriptor.proto that is needed, with the option by which Kubernetes marks a field that is not a pointer.
const FileDescriptor = protobuf
  .parse(
    `syntax = "proto2";
    message File { optional string name = 1; optional string package = 2; repeated Message messageType = 4; }
    message Message { optional string name = 1; repeated Field field = 2; repeated Message nestedType = 3; }
    message Options { optional bool nullable = 65001 [default = true]; }
    message Field {
      optional string name = 1; optional int32 number = 3; optional int32 label = 4; optional int32 type = 5;
      optional string typeName = 6; optional Options options = 8;
    }`,
  )
  .root.lookupType('File');

const GZIP_HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0]);
const GZIP_HEADER_LENGTH = 10;
const REPEATED = 3;
const SCALARS = new Map([
  [3, 'int'],
  [5, 'int'],
  [8, 'bool'],
  [9, 'string'],
  [12, 'bytes'],
]);

/** @param {Buffer} binary */
function* descriptorsIn(binary) {
  for (let at = binary.indexOf(GZIP_HEADER); at >= 0; at = binary.indexOf(GZIP_HEADER, at + 1)) {
    try {
      const bytes = inflateRawSync(binary.subarray(at + GZIP_HEADER_LENGTH));
      const file = /** @type {File} */ (/** @type {unknown} */ (FileDescriptor.decode(bytes)));
      if (file.name.startsWith('k8s.io/')) yield file;
    } catch {
      // Not every gzip member of the binary is a descriptor.
    }
  }
}

/** @param {string} protoName such as `.k8s.io.api.apps.v1.Deployment` */
const schemaNameOf = (protoName) => protoName.replace(/^\.k8s\.io/, 'io.k8s');
/** @param {Field} field */
const typeOf = (field) => SCALARS.get(field.type) ?? schemaNameOf(field.typeName);

/**
 * Each message's fields by number, as `[JSON name, type, shape]`.
 * @param {Buffer} kubectl
 * @param {Record<string, import('./kinds.mjs').Schema>} schemas
 */
export function readMessages(kubectl, schemas) {
  /** @type {Map<string, Message>} */
  const all = new Map();
  for (const file of descriptorsIn(kubectl)) {
    for (const message of file.messageType) all.set(schemaNameOf(`.${file.package}.${message.name}`), message);
  }

  /** @type {Record<string, object>} */
  const messages = {};
  /** @type {(name: string, schema: import('./kinds.mjs').Schema) => void} */
  function describe(name, schema) {
    const message = all.get(name);
    if (!message || !schema.properties || name in messages) return;
    const jsonNames = Object.keys(schema.properties);
    const fields = message.field.map((field) => {
      const jsonName = jsonNames.find((one) => one.toLowerCase() === field.name.toLowerCase());
      if (!jsonName) {
        // An embedded Go struct, whose fields JSON shows on the parent.
        describe(typeOf(field), schemas[typeOf(field)] ?? schema);
        return [field.number, ['', typeOf(field), 'inline']];
      }
      const mapValue = message.nestedType.find((entry) => field.typeName.endsWith(`.${entry.name}`))?.field[1];
      if (mapValue) return [field.number, [jsonName, typeOf(mapValue), 'map']];
      if (field.label === REPEATED) return [field.number, [jsonName, typeOf(field), 'list']];
      return [field.number, [jsonName, typeOf(field), field.options?.nullable === false ? 'omit-zero' : 'one']];
    });
    messages[name] = Object.fromEntries(/** @type {[number, string[]][]} */ (fields));
  }
  for (const [name, schema] of Object.entries(schemas)) describe(name, schema);
  return messages;
}
