import { authorOf } from '@flotilla/auth';
import { FlotillaError, hasCode, retryingRaces } from '@flotilla/base';
import { isObject, stringAt, valueAt } from '@flotilla/base/json';
import { isTerminating, type KubeObject, revisionOf } from '@flotilla/kube';
import { builtIn, type Definition } from '@flotilla/kube/built-in';
import { checkPreconditions, collectionOf, invalid } from '@flotilla/kube/kind';
import { type Admit, create as creation, openNamespace, type Operation, put, unchanged } from '@flotilla/store';
import { admitBody, decodeBody, isDryRun, withSchemaFor } from './body.ts';
import { facetOf } from './facets.ts';
import { afterUpdateBy, type Writer } from './ownership/owners.ts';
import { patcher } from './patch/patcher.ts';
import { readStored } from './read.ts';
import type { CompletedWrite, Reply, ResourceRequest } from './request.ts';
import { SCALE_SCHEMA } from './scale-type.ts';
import { checkNamesAreFree } from './validation/definition-names.ts';
import { checkConvertible, inVersion } from './versions.ts';

/** The condition under which a custom object may be created: that its definition is not being deleted. */
function openDefinition({ ports, kind }: ResourceRequest): Operation[] {
  const definition = ports.cache.view(builtIn.CustomResourceDefinition).get(collectionOf(kind));
  if (definition && isTerminating(definition)) {
    throw new FlotillaError('MethodNotAllowed', `the definition of ${collectionOf(kind)} is being deleted`);
  }
  return definition ? [unchanged(builtIn.CustomResourceDefinition, definition)] : [];
}

async function commit(request: ResourceRequest, operation: Operation, conditions: readonly Operation[] = []) {
  const { ports, kind, namespace, query, warnings, subresource, isBulk } = request;
  const dryRun = isDryRun(query.getAll('dryRun'));
  if (dryRun) request.noteDryRun();
  const options = { dryRun, isBulk, author: authorOf(request.caller) };
  const write = (admit?: Admit) => ports.objects.write(operation, conditions, { ...options, admit });
  const object = await (request.customization.storageCaps?.guard({ namespace, dryRun }, write) ?? write());
  for (const field of subresource ? [] : (kind.ignoredFields?.(object) ?? [])) {
    warnings.add(`${field} is stored, but Flotilla does not act on it`);
  }
  for (const warning of subresource ? [] : (kind.warnings?.(object) ?? [])) warnings.add(warning);
  const accepted = { kind, object, caller: request.caller, isNew: operation.type === 'create' && !dryRun };
  for (const warning of (await request.customization.afterWrite?.(accepted)) ?? []) warnings.add(warning);
  // A client that has defined a kind expects to find it in discovery straight away, and a namespace's cap to hold.
  if ((kind === builtIn.CustomResourceDefinition || kind === builtIn.Namespace) && !dryRun) {
    await ports.cache.reached(revisionOf(object), ports.tasks.signal);
  }
  return object;
}

const MAX_MANAGER_LENGTH = 128;

export function writerOf({ ports, kind, query, userAgent, subresource }: ResourceRequest): Writer {
  const named = query.get('fieldManager') ?? '';
  if (named.length > MAX_MANAGER_LENGTH || /\p{Cc}/u.test(named)) {
    throw new FlotillaError('BadRequest', `fieldManager must be at most ${MAX_MANAGER_LENGTH} printable characters`);
  }
  const manager = named || userAgent.split('/')[0]?.slice(0, MAX_MANAGER_LENGTH) || 'unknown';
  return { manager, apiVersion: kind.apiVersion, subresource, now: ports.clock.now() };
}

/** Owners go by what will be stored: a Secret's `data`, and not its `stringData`. */
function withOwnersUpdated(request: ResourceRequest, stored: KubeObject | undefined, draft: KubeObject): KubeObject {
  const { kind, ports } = request;
  return afterUpdateBy(writerOf(request), stored, kind.onWrite?.(draft, ports) ?? draft, kind.schema);
}

async function completed(
  request: ResourceRequest,
  stored: KubeObject | undefined,
  draft: KubeObject,
): Promise<CompletedWrite> {
  const { customization, kind, subresource, warnings } = request;
  if (!customization.completeWrite || subresource === 'status') return { object: draft };
  const { manager } = writerOf(request);
  return customization.completeWrite({ kind, draft, stored, manager, warn: (message) => warnings.add(message) });
}

/** The server's own definition of that name, if a client's is to take its place. */
async function replacedBy({ ports, kind, customization }: ResourceRequest, { metadata }: KubeObject) {
  if (kind !== builtIn.CustomResourceDefinition || !metadata.name) return undefined;
  const stored = await ports.objects.get(kind, metadata);
  return stored && !isTerminating(stored) && customization.isReplaceable?.(stored) ? stored : undefined;
}

export async function createFrom(request: ResourceRequest, draft: KubeObject): Promise<Reply> {
  const { ports, kind, namespace, caller } = request;
  request.noteName(draft.metadata.name);
  if (kind === builtIn.CustomResourceDefinition) checkNamesAreFree(request, draft as Definition);
  const admitted = (await request.customization.admitWrite?.(kind, draft, undefined, caller)) ?? draft;
  const attempt = async (isFirst: boolean) => {
    const cached = isFirst && namespace ? ports.cache.view(builtIn.Namespace).get(namespace) : undefined;
    const conditions = [...(await openNamespace(ports.objects, namespace, cached)), ...openDefinition(request)];
    const { object, alongside = [] } = await completed(request, undefined, admitted);
    const replaced = await replacedBy(request, object);
    const operation = replaced ? put(kind, replaced, object) : creation(kind, object);
    return commit(request, operation, [...conditions, ...alongside]);
  };
  // A generated name that is taken is bad luck, and the next attempt draws another.
  const object = await retryingRaces(
    attempt,
    (error) => hasCode(error, 'Conflict') || (!draft.metadata.name && hasCode(error, 'AlreadyExists')),
  );
  request.noteName(object.metadata.name);
  return { code: 201, body: inVersion(kind, object) };
}

export async function replaceWith(
  request: ResourceRequest,
  stored: KubeObject,
  draft: KubeObject,
): Promise<KubeObject> {
  const { customization, kind, caller } = request;
  const admitted = (await customization.admitWrite?.(kind, draft, stored, caller)) ?? draft;
  const { object, alongside = [] } = await completed(request, stored, admitted);
  const more = (await customization.alongWith?.(kind, object, stored)) ?? [];
  return commit(request, put(kind, stored, object), [...alongside, ...more]);
}

export async function create(request: ResourceRequest): Promise<Reply> {
  const { kind } = request;
  const sent = decodeBody(request, kind.builtInSchemaName);
  const content = kind.hasStatus && isObject(sent) ? { ...sent, status: undefined } : sent;
  const draft = admitBody(await withSchemaFor(request, content), content);
  return createFrom(request, withOwnersUpdated(request, undefined, draft));
}

/** Only a write that keeps nothing of what is stored can give an object a version that would need converting to. */
function change(
  request: ResourceRequest,
  edit: (shown: KubeObject) => unknown,
  { isWhole = false } = {},
): Promise<Reply> {
  const facet = facetOf(request);
  return retryingRaces(async () => {
    const stored = await readStored(request);
    if (!isWhole) checkConvertible(request.kind, stored);
    const sent = edit(facet.show(stored));
    const draft = facetOf(request.subresource === 'scale' ? request : await withSchemaFor(request, sent)).merge(
      stored,
      sent,
    );
    checkPreconditions(stored, valueAt(sent, 'metadata'), 'metadata.');
    return {
      code: 200,
      body: facet.show(await replaceWith(request, stored, withOwnersUpdated(request, stored, draft))),
    };
  });
}

/** As in Kubernetes, a definition and its objects are never replaced blindly. */
function checkHasResourceVersion({ kind, name, subresource }: ResourceRequest, sent: unknown): void {
  const isNeeded =
    subresource !== 'scale' && (kind.storedAs !== undefined || kind === builtIn.CustomResourceDefinition);
  if (isNeeded && isObject(sent) && !stringAt(sent, 'metadata', 'resourceVersion')) {
    throw invalid(kind, name, [{ field: 'metadata.resourceVersion', message: 'must be specified for an update' }]);
  }
}

export function update(request: ResourceRequest): Promise<Reply> {
  const sent = decodeBody(request, request.subresource === 'scale' ? SCALE_SCHEMA : request.kind.builtInSchemaName);
  const edit = () => {
    checkHasResourceVersion(request, sent);
    return sent;
  };
  return change(request, edit, { isWhole: request.subresource === undefined });
}

export const patch = (request: ResourceRequest): Promise<Reply> =>
  change(request, patcher(request.kind, request.contentType, request.body));
