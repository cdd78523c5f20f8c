// The request that applies an object on the server's side.
import { FlotillaError, hasCode, retryingRaces } from '@flotilla/base';
import { isObject, objectAt, stringAt, valueAt, withValueAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { afterUpdate, checkPreconditions, notFound, typeOf } from '@flotilla/kube/kind';
import { conform } from '@flotilla/kube/schema';
import { admitBody, decodeYaml, reportUnknown, withSchemaFor } from './body.ts';
import { facetOf } from './facets.ts';
import { inheritedFields, withLastApplied } from './ownership/last-applied.ts';
import { afterApply, withApplyTime } from './ownership/owners.ts';
import type { Reply, ResourceRequest } from './request.ts';
import { isSet } from './route.ts';
import { checkConvertible, inVersion } from './versions.ts';
import { createFrom, replaceWith, writerOf } from './write.ts';

export const APPLY_PATCH = 'application/apply-patch+yaml';

const refuse = (message: string) => new FlotillaError('BadRequest', message);

/** Of what was sent, the known fields, and no defaults: those are nobody's. */
function knownPartOf(sent: unknown, conformed: unknown): unknown {
  if (Array.isArray(sent) && Array.isArray(conformed)) {
    return sent.map((item, index) => knownPartOf(item, conformed[index]));
  }
  if (!isObject(sent) || !isObject(conformed)) return sent;
  const known = Object.entries(sent).filter(([key, value]) => value === null || Object.hasOwn(conformed, key));
  return Object.fromEntries(known.map(([key, value]) => [key, knownPartOf(value, valueAt(conformed, key))]));
}

/** The fields that the client has set, of the resource or subresource that it asked for. */
function configurationIn(request: ResourceRequest, sent: unknown): KubeObject {
  const { kind, namespace, name, subresource } = request;
  const header = { ...typeOf(kind), metadata: { namespace, name } };
  if (!isObject(sent)) throw refuse('the body must be one object');
  if (subresource === 'scale' && kind.scale) {
    return withValueAt(header, kind.scale.specReplicas, valueAt(sent, 'spec', 'replicas'));
  }
  for (const [field, expected] of Object.entries(typeOf(kind))) {
    if (stringAt(sent, field) !== expected) throw refuse(`${field} must be "${expected}"`);
  }
  if (valueAt(sent, 'metadata', 'managedFields')) throw refuse('metadata.managedFields must be nil');
  const { value, unknown } = conform(sent, request.schema ?? kind.schema);
  reportUnknown(request, unknown);
  const known = knownPartOf(sent, value) as KubeObject;
  if (subresource) return { ...header, status: known.status };
  const metadata = { ...header.metadata, ...objectAt(known, 'metadata') };
  return { ...known, metadata, ...(kind.hasStatus && { status: undefined }) };
}

export async function apply(received: ResourceRequest): Promise<Reply> {
  const { ports, kind, namespace, name, subresource, query } = received;
  const facet = facetOf(received);
  if (!query.get('fieldManager')) throw refuse('fieldManager is required for a server-side apply');
  const [writer, sent] = [writerOf(received), decodeYaml(received.body)];
  const request = await withSchemaFor(received, sent);
  const applied = configurationIn(request, sent);

  async function attempt(): Promise<Reply> {
    const stored = await ports.objects.get(kind, { namespace, name });
    if (stored) checkPreconditions(stored, valueAt(sent, 'metadata'), 'metadata.');
    else if (subresource || stringAt(sent, 'metadata', 'uid')) throw notFound(kind, name);
    else request.require('create');

    if (stored) checkConvertible(kind, stored);
    const live = stored && inVersion(kind, stored);
    const inherited = inheritedFields(live, writer.manager, kind.schema);
    const isForced = isSet(query, 'force') || (stored && request.customization.isReplaceable?.(stored)) === true;
    const mayTake = (path: string) => isForced || inherited.has(path);
    const result = afterApply({ writer, live, applied, schema: kind.schema, mayTake });
    const admitted = admitBody(
      request,
      subresource ? result : withLastApplied(result, live, writer.manager, applied),
      stored,
    );
    if (!stored) return createFrom(request, admitted);

    const draft = kind.hasStatus && subresource !== 'status' ? { ...admitted, status: stored.status } : admitted;
    const isNoChange = afterUpdate(kind, stored, draft, ports) === stored;
    return {
      code: 200,
      body: facet.show(await replaceWith(request, stored, isNoChange ? stored : withApplyTime(draft, writer))),
    };
  }
  return retryingRaces(
    attempt,
    (error) => hasCode(error, 'AlreadyExists') || (hasCode(error, 'Conflict') && !error.details.final),
  );
}
