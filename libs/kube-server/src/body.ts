import { FlotillaError, namedFaults } from '@flotilla/base';
import { checkJsonLimits, parseUntrustedJson, parseYamlDocuments } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { admit, invalid, withoutShownFields } from '@flotilla/kube/kind';
import { conform, type Schema, withFieldsOf } from '@flotilla/kube/schema';
import type { FastifyRequest } from 'fastify';
import { decodeProtobuf, takesProtobuf } from './protobuf.ts';
import type { ResourceRequest } from './request.ts';
import { withBudget } from './validation/cel/budget.ts';
import { checkValues } from './validation/keywords.ts';
import { ratcheted } from './validation/ratchet.ts';
import { inVersion, needsConversion } from './versions.ts';

/** Reading YAML is slow, and clients send JSON, which is YAML too. */
const MAX_YAML_BYTES = 256 << 10;

export function decodeYaml(body: Buffer): unknown {
  const text = body.toString();
  try {
    return parseUntrustedJson(text);
  } catch (error) {
    if (!(error instanceof Error && error.cause instanceof SyntaxError)) throw error;
  }
  if (body.length > MAX_YAML_BYTES) {
    throw new FlotillaError('RequestEntityTooLarge', 'a YAML body may be 256 KiB: send JSON');
  }
  const documents = parseYamlDocuments('body', text);
  if (documents.length !== 1) throw new FlotillaError('BadRequest', 'the body must be one YAML document');
  return documents[0]?.value;
}

export const bodyOf = ({
  headers,
  body,
}: Pick<FastifyRequest, 'headers' | 'body'>): Pick<ResourceRequest, 'contentType' | 'body'> => ({
  contentType: headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '',
  body: Buffer.isBuffer(body) ? body : Buffer.alloc(0),
});

export function decodeBody(
  { contentType, body }: Pick<ResourceRequest, 'contentType' | 'body'>,
  schemaName: string | undefined,
): unknown {
  // `kubectl scale` sends no Content-Type.
  if (contentType === 'application/json' || contentType === '') return parseUntrustedJson(body.toString());
  if (contentType === 'application/yaml') return decodeYaml(body);
  if (contentType === 'application/vnd.kubernetes.protobuf' && takesProtobuf(schemaName)) {
    const value = decodeProtobuf(body, schemaName);
    checkJsonLimits(value);
    return value;
  }
  throw new FlotillaError(
    'UnsupportedMediaType',
    `Content-Type "${contentType}" is not accepted here: send application/json`,
  );
}

export function isDryRun(values: readonly unknown[]): boolean {
  if (values.some((value) => value !== 'All')) throw new FlotillaError('BadRequest', 'dryRun must be "All"');
  return values.length > 0;
}

export function reportUnknown({ query, warnings }: ResourceRequest, paths: readonly string[]): void {
  const fields = namedFaults(paths.map((field) => ({ field, message: 'is not a known field' })));
  const complaints = fields.map(({ field }) => `unknown field "${field}"`);
  const mode = query.get('fieldValidation') ?? 'Warn';
  if (!['Strict', 'Warn', 'Ignore'].includes(mode)) {
    throw new FlotillaError('BadRequest', 'fieldValidation must be Strict, Warn or Ignore');
  }
  if (mode === 'Strict' && paths.length > 0) {
    throw new FlotillaError('BadRequest', `strict decoding error: ${complaints.join(', ')}`, { fields });
  }
  if (mode === 'Warn') for (const complaint of complaints) warnings.add(complaint);
}

/** The request, with the schema that this body of it is to be read by. */
export async function withSchemaFor(request: ResourceRequest, sent: unknown): Promise<ResourceRequest> {
  const { customization, kind, warnings } = request;
  const schema = await customization.widenSchema?.(kind, sent, (message) => warnings.add(message));
  return schema ? { ...request, schema } : request;
}

/** Rules see the object as it will be stored: a write changes either the status or the rest. */
function checkCustomObject(request: ResourceRequest, sent: KubeObject, stored: KubeObject | undefined): void {
  const { kind, subresource, customization } = request;
  const before = stored && conform(inVersion(kind, stored), kind.schema).value;
  const object = !kind.hasStatus
    ? sent
    : subresource === 'status'
      ? { ...sent, ...before, status: sent.status }
      : { ...sent, status: before?.status };
  const faults = withBudget(() => [...checkValues(object, before, kind.schema, '')]).filter(
    ({ basis }) => !customization.isPlaceholder?.(sent, basis),
  );
  if (faults.length > 0) throw invalid(kind, sent.metadata.name, faults);
}

/** What the client sent, as an object of the kind and at the place that the URL names. */
export function admitBody(request: ResourceRequest, sent: unknown, replaced?: KubeObject): KubeObject {
  const { kind, namespace, name } = request;
  const stored = replaced && needsConversion(kind, replaced) ? undefined : replaced;
  const { schema = kind.schema } = request;
  const admitBy = (by: Schema) =>
    admit({ ...kind, schema: by }, sent, (faults, value) => ratcheted(faults, value, stored, by));
  const first = admitBy(schema);
  // A built-in kind's unknown field was stored because a member knew it.
  const keepsStored = stored && kind.builtInSchemaName && first.unknownFields.length > 0;
  const { object, unknownFields } = keepsStored ? admitBy(withFieldsOf(schema, stored)) : first;
  // A field that was stored under an earlier schema is not this client's mistake.
  const inherited = new Set(stored && unknownFields.length > 0 ? conform(stored, kind.schema).unknown : []);
  reportUnknown(
    request,
    unknownFields.filter((path) => !inherited.has(path)),
  );

  for (const [field, inUrl] of [
    ['name', name],
    ['namespace', namespace],
  ] as const) {
    const inBody = object.metadata[field];
    if (inUrl && inBody && inBody !== inUrl) {
      throw new FlotillaError('BadRequest', `metadata.${field} is "${inBody}", but the URL says "${inUrl}"`);
    }
  }
  const metadata = { ...object.metadata, name: name || object.metadata.name, namespace };
  // A name that is to be generated is not yet known, so rules see one like it.
  const likelyName = metadata.name || `${metadata.generateName ?? ''}xxxxx`;
  if (kind.storedAs) checkCustomObject(request, { ...object, metadata: { ...metadata, name: likelyName } }, stored);
  return stored ? withoutShownFields(kind, { ...object, metadata }, stored) : { ...object, metadata };
}
