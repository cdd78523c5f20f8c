// Applies one object on the server's side, taking over any field that it sets.
import { FlotillaError, ignoring, retryingRaces } from '@flotilla/base';
import { jsonEqual, objectAt, own, stringifyJson } from '@flotilla/base/json';
import { type KubeObject, LAST_APPLIED, withMarks, withMetadata, withoutMarks } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import type { Api } from '../../client/api.ts';
import type { Manifest } from './manifest.ts';

const MANAGER = 'flotilla';
const APPLY = 'application/apply-patch+yaml';

export interface SendOptions {
  readonly namespace?: string;
  readonly dryRun?: boolean;
  readonly onWarning?: (text: string) => void;
}

export interface Sent {
  readonly object: KubeObject;
  readonly outcome: 'created' | 'configured' | 'unchanged';
}

/** The first field that the error is about. */
const fieldIn = ({ details: { fields, subject } }: FlotillaError) =>
  fields?.[0]?.field ?? (subject?.kind === builtIn.Namespace.plural ? 'metadata.namespace' : undefined);

const contentOf = (object: KubeObject) =>
  withMetadata(withoutMarks({ ...object, status: undefined }, [LAST_APPLIED]), {
    resourceVersion: undefined,
    managedFields: undefined,
  });

/** Takes over what `kubectl apply` set, so that a field which has since left the file is removed. */
async function takeOverFromKubectl(
  api: Api,
  path: string,
  { metadata: { managedFields = [], resourceVersion } }: KubeObject,
): Promise<void> {
  const isKubectls = ({ manager, subresource }: (typeof managedFields)[number]) =>
    manager === 'kubectl-client-side-apply' && !subresource;
  const [kubectls, ours] = [
    managedFields.find(isKubectls),
    managedFields.find((one) => one.manager === MANAGER && one.operation === 'Apply'),
  ];
  if (!kubectls) return;
  const merged = {
    ...kubectls,
    manager: MANAGER,
    operation: 'Apply',
    fieldsV1: mergeTrees(kubectls.fieldsV1, ours?.fieldsV1),
  };
  const others = managedFields.filter((one) => one !== kubectls && one !== ours);
  await api.request('PATCH', path, { metadata: { resourceVersion, managedFields: [...others, merged] } });
}

function mergeTrees(a: unknown, b: unknown): unknown {
  const [left = {}, right = {}] = [objectAt(a), objectAt(b)];
  return Object.fromEntries(
    Object.keys({ ...left, ...right }).map((key) => [key, mergeTrees(own(left, key), own(right, key))]),
  );
}

async function send(api: Api, object: KubeObject, options: SendOptions): Promise<Sent> {
  const type = await api.typeOf(object);
  const namespace = type.namespaced ? (object.metadata.namespace ?? options.namespace ?? api.namespace) : undefined;
  if (namespace && options.namespace && namespace !== options.namespace) {
    const message = `its namespace is "${namespace}", but -n says "${options.namespace}"`;
    throw new FlotillaError('BadRequest', message, { fields: [{ field: 'metadata.namespace', message }] });
  }
  const path = pathOf(type, { namespace, name: object.metadata.name });
  const before = await retryingRaces(async () => {
    const found = (await api.request('GET', path).catch(ignoring('NotFound'))) as KubeObject | undefined;
    if (found && !options.dryRun) await takeOverFromKubectl(api, path, found);
    return found;
  });
  const bare = withMetadata(withoutMarks(object, [LAST_APPLIED]), { namespace });
  // Kept true where there is one, so that `kubectl apply` can still be used afterwards.
  const wasApplied = own(before?.metadata.annotations, LAST_APPLIED) !== undefined;
  const applied = wasApplied ? withMarks(bare, { annotations: { [LAST_APPLIED]: `${stringifyJson(bare)}\n` } }) : bare;
  const query = `?fieldManager=${MANAGER}&force=true&fieldValidation=Strict${options.dryRun ? '&dryRun=All' : ''}`;
  const after = (await api.request('PATCH', path + query, applied, APPLY, options.onWarning)) as KubeObject;
  return {
    object: after,
    outcome: !before ? 'created' : jsonEqual(contentOf(before), contentOf(after)) ? 'unchanged' : 'configured',
  };
}

/** A refusal is returned, with its file and line, so that one object's failure need stop no other. */
export async function sendManifest(
  api: Api,
  { object, placeOf }: Manifest,
  options: SendOptions,
): Promise<Sent | { refusal: string }> {
  try {
    return await send(api, object, options);
  } catch (error) {
    if (!(error instanceof FlotillaError) || ['ServiceUnavailable', 'Unauthorized'].includes(error.code)) throw error;
    const refusal = error.cause instanceof FlotillaError ? error.cause : error;
    const subject = refusal.details.subject?.kind === object.kind ? '' : `${object.kind} "${object.metadata.name}": `;
    return { refusal: `${placeOf(fieldIn(refusal))}: ${subject}${refusal.message}` };
  }
}
