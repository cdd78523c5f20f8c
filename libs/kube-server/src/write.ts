import {
  builtIn,
  checkPreconditions,
  collectionOf,
  type Definition,
  FlotillaError,
  groupKindDefinedBy,
  hasCode,
  invalid,
  isTerminating,
  type KubeObject,
  revisionOf,
  valueAt,
} from '@flotilla/model';
import { create as creation, openNamespace, type Operation, put, retryingRaces, unchanged } from '@flotilla/store';
import { admitBody, decodeBody, isDryRun } from './body.ts';
import { facetOf } from './facets.ts';
import { patcher } from './patch/patcher.ts';
import { readStored } from './read.ts';
import { inVersion, type Reply, type ResourceRequest } from './request.ts';

/** The condition under which a custom object may be created: that its definition is not being deleted. */
function openDefinition({ runtime, kind }: ResourceRequest): Operation[] {
  const definition = runtime.cache.view(builtIn.CustomResourceDefinition).get(collectionOf(kind));
  if (definition && isTerminating(definition)) {
    throw new FlotillaError('MethodNotAllowed', `the definition of ${collectionOf(kind)} is being deleted`);
  }
  return definition ? [unchanged(builtIn.CustomResourceDefinition, definition)] : [];
}

/** Objects are told apart by group and kind, so two definitions cannot share them. */
function checkKindIsFree({ runtime, kind }: ResourceRequest, definition: Definition): void {
  const { name } = definition.metadata;
  const others = runtime.cache
    .view(builtIn.CustomResourceDefinition)
    .values()
    .filter(({ metadata }) => metadata.name !== name);
  const rival = others.find((other) => groupKindDefinedBy(other) === groupKindDefinedBy(definition));
  if (rival) {
    throw invalid(kind, name, [{ field: 'spec.names.kind', message: `is already defined by ${rival.metadata.name}` }]);
  }
}

async function commit(request: ResourceRequest, operation: Operation, conditions: readonly Operation[] = []) {
  const { runtime, kind, query, warnings, subresource } = request;
  const dryRun = isDryRun(query.getAll('dryRun'));
  const object = await runtime.objects.write(operation, conditions, { dryRun });
  for (const field of subresource ? [] : (kind.ignoredFields?.(object) ?? [])) {
    warnings.add(`${field} is stored, but Flotilla does not act on it`);
  }
  // A client that has defined a kind expects to find it in discovery straight away.
  if (kind === builtIn.CustomResourceDefinition && !dryRun) {
    await runtime.cache.reached(revisionOf(object), runtime.signal);
  }
  return object;
}

export async function create(request: ResourceRequest): Promise<Reply> {
  const { runtime, kind, namespace } = request;
  const sent = admitBody(request, decodeBody(request, kind.builtInSchemaName));
  const draft = kind.hasStatus ? { ...sent, status: undefined } : sent;
  if (kind === builtIn.CustomResourceDefinition) checkKindIsFree(request, draft as Definition);
  await request.customization.checkWrite?.(kind, draft, undefined);
  const attempt = async () => {
    const conditions = [...(await openNamespace(runtime.objects, namespace)), ...openDefinition(request)];
    return commit(request, creation(kind, draft), conditions);
  };
  // A generated name that is taken is bad luck, and the next attempt draws another.
  const object = await retryingRaces(
    attempt,
    (error) => hasCode(error, 'Conflict') || (!draft.metadata.name && hasCode(error, 'AlreadyExists')),
  );
  return { code: 201, body: inVersion(kind, object) };
}

function change(request: ResourceRequest, edit: (shown: KubeObject) => unknown): Promise<Reply> {
  const facet = facetOf(request);
  return retryingRaces(async () => {
    const stored = await readStored(request);
    const sent = edit(facet.show(stored));
    const draft = facet.merge(stored, sent);
    checkPreconditions(stored, valueAt(sent, 'metadata'), 'metadata.');
    await request.customization.checkWrite?.(request.kind, draft, stored);
    return { code: 200, body: facet.show(await commit(request, put(request.kind, stored, draft))) };
  });
}

export function update(request: ResourceRequest): Promise<Reply> {
  const sent = decodeBody(request, request.subresource === 'scale' ? undefined : request.kind.builtInSchemaName);
  return change(request, () => sent);
}

export const patch = (request: ResourceRequest): Promise<Reply> =>
  change(request, patcher(request.kind, request.contentType, request.body));
