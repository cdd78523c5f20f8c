import { authorOf } from '@flotilla/auth';
import { FlotillaError, ignoring, retryingRaces } from '@flotilla/base';
import { listAt, stringAt, valueAt } from '@flotilla/base/json';
import { type KubeObject, splitApiVersion } from '@flotilla/kube';
import { checkPreconditions, isFinished } from '@flotilla/kube/kind';
import { remove } from '@flotilla/store';
import { decodeBody, isDryRun } from './body.ts';
import { FOREGROUND_FINALIZER, ORPHAN_FINALIZER } from './cleanup/owners.ts';
import { readSelected, readStored } from './read.ts';
import type { Reply, ResourceRequest } from './request.ts';
import { isSet } from './route.ts';
import { STATUS_HEADER } from './status.ts';
import { inVersion } from './versions.ts';

const DELETE_OPTIONS = 'io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions';
const FINALIZERS = new Map([
  ['Background', []],
  ['Foreground', [FOREGROUND_FINALIZER]],
  ['Orphan', [ORPHAN_FINALIZER]],
]);

function optionsOf(request: ResourceRequest) {
  const { body, query } = request;
  const sent = body.length > 0 ? decodeBody(request, DELETE_OPTIONS) : undefined;
  const policy = stringAt(sent, 'propagationPolicy') ?? query.get('propagationPolicy');
  const orphans = valueAt(sent, 'orphanDependents') === true || isSet(query, 'orphanDependents');
  const finalizers = FINALIZERS.get(policy ?? (orphans ? 'Orphan' : 'Background'));
  if (!finalizers) throw new FlotillaError('BadRequest', 'propagationPolicy must be Background, Foreground or Orphan');
  const dryRun = isDryRun([...listAt(sent, 'dryRun'), ...query.getAll('dryRun')]);
  if (dryRun) request.noteDryRun();
  return { finalizers, dryRun, preconditions: valueAt(sent, 'preconditions') };
}

function deleteStored(request: ResourceRequest, options: ReturnType<typeof optionsOf>): Promise<KubeObject> {
  const { ports, kind, customization } = request;
  return retryingRaces(async () => {
    const stored = await readStored(request);
    checkPreconditions(stored, options.preconditions, 'preconditions.');
    customization.checkDelete?.(stored, request.caller);
    return ports.objects.write(remove(kind, stored, ...options.finalizers), [], {
      dryRun: options.dryRun,
      isBulk: request.isBulk,
      author: authorOf(request.caller),
    });
  });
}

export async function deleteOne(request: ResourceRequest): Promise<Reply> {
  const { kind, name } = request;
  const object = await deleteStored(request, optionsOf(request));
  const details = { name, group: splitApiVersion(kind.apiVersion).group, kind: kind.plural, uid: object.metadata.uid };
  return {
    code: 200,
    body: isFinished(object) ? { ...STATUS_HEADER, status: 'Success', details } : inVersion(kind, object),
  };
}

export async function deleteCollection(request: ResourceRequest): Promise<Reply> {
  const { kind } = request;
  const options = optionsOf(request);
  const { objects } = await readSelected(request);
  const items = [];
  for (const { metadata } of objects) {
    const one = { ...request, namespace: metadata.namespace, name: metadata.name };
    const object = await deleteStored(one, options).catch(ignoring('NotFound'));
    if (object) items.push(inVersion(kind, object));
  }
  return { code: 200, body: { apiVersion: kind.apiVersion, kind: `${kind.kind}List`, metadata: {}, items } };
}
