// The writes that bring one object on a member into line with its manifest.
import { digestOf, FlotillaError, hasCode, ignoring } from '@flotilla/base';
import { listAt, own } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { type ManifestStatus, Mark, type Work } from '@flotilla/kinds/work';
import { groupKindOf, isTerminating, keyOf, type KubeObject, redacted } from '@flotilla/kube';
import { pathOf, type ResourceType } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import type { Interpreter } from '@flotilla/rules';
import { podSelectorOf } from '@flotilla/rules/pods';
import { UNFINISHED_PODS } from '../cluster/capacity.ts';
import type { Member } from '../member.ts';
import type { DeliveryContext } from '../ports.ts';
import {
  disowningPatch,
  isOurs,
  isOursToRemove,
  ourPartOf,
  stamped,
  withIdentityOf,
  withMemberMetadata,
} from './copy.ts';
import { differingFields, withoutRetained } from './difference.ts';

/** The cluster that a reconcile writes to. */
export interface Target extends DeliveryContext {
  readonly member: Member;
  readonly cluster: Cluster;
  readonly interpreter: Interpreter;
  readonly controlPlane: string;
}

/** One manifest of a Work, on its way to the member. */
export interface WorkManifest extends Target {
  readonly work: Work;
  readonly manifest: KubeObject;
  readonly type: ResourceType;
  readonly recorded?: ManifestStatus;
}

export interface ApplyResult {
  /** Absent if the member has none that is ours. */
  readonly copy?: KubeObject;
  readonly delivered?: ManifestStatus['delivered'];
  /** What was written, if anything: the manifest, or a repair of these fields. None are named if the copy had gone. */
  readonly wrote?: 'manifest' | { readonly repaired: readonly string[] };
  /** When a repair that was put off is due. */
  readonly againAt?: number;
}

async function send(
  { member, type, work, manifest, lease, signal }: WorkManifest,
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  at: object,
  body?: object,
): Promise<KubeObject> {
  lease.check();
  const contentType = method === 'PATCH' ? 'application/merge-patch+json' : undefined;
  const options = { body, contentType, signal };
  const reply = member.client.request(method, pathOf(type, at), options) as Promise<KubeObject>;
  if (method === 'POST' || method === 'PUT') member.ownWrites.expect(keyOf(work.metadata), reply);
  try {
    return await reply;
  } catch (error) {
    if (method === 'POST' && hasCode(error, 'ServiceUnavailable', 'InternalError')) member.noteDoubt();
    throw error instanceof FlotillaError ? new FlotillaError(error.code, redacted(error.message, manifest)) : error;
  }
}

const isNamespace = (manifest: KubeObject) => groupKindOf(manifest) === 'Namespace.';

const readLive = (item: WorkManifest) => send(item, 'GET', item.manifest.metadata).catch(ignoring('NotFound'));

/** Our copy as the informer has it, which may be a moment out of date. */
export async function cachedCopy({
  member,
  type,
  manifest,
  work,
  controlPlane,
}: WorkManifest): Promise<KubeObject | undefined> {
  const copy = (await member.copiesOf(type, manifest.kind)).get(keyOf(manifest.metadata));
  return copy && isOurs(copy, work, controlPlane) ? copy : undefined;
}

/** The member has an object of this name that is not ours to overwrite. */
export class AlreadyOnMember extends FlotillaError {}

function refusalToAdopt({ manifest, cluster }: WorkManifest): FlotillaError {
  const subject = `resource(kind=${manifest.kind}, ${keyOf(manifest.metadata)})`;
  return new AlreadyOnMember(
    'Forbidden',
    `${subject} already exists in the cluster ${cluster.metadata.name} and the ${Mark.conflictResolution} strategy value is empty, Karmada will not manage this resource`,
  );
}

export async function deliver(item: WorkManifest): Promise<ApplyResult> {
  const { member, manifest, work, controlPlane, recorded, interpreter } = item;
  const desired = stamped(manifest, work, controlPlane);
  const sent = digestOf(desired);
  const delivered = recorded?.delivered?.sent === sent ? recorded.delivered : undefined;
  const ours = (object: KubeObject) => ourPartOf(object, desired);
  const digestOfCopy = (copy: KubeObject, retained?: KubeObject) =>
    digestOf(retained ? withoutRetained(ours(copy), ours(retained), ours(desired)) : ours(copy));
  const retain = async (copy: KubeObject) => {
    const merged = withMemberMetadata(desired, copy);
    return withIdentityOf(merged, await interpreter.Retain(merged, copy));
  };
  const isAsDelivered = async (copy: KubeObject) =>
    delivered !== undefined &&
    !isTerminating(copy) &&
    (delivered.result === digestOfCopy(copy) || delivered.result === digestOfCopy(copy, await retain(copy)));

  function resultFor(copy: KubeObject, before?: KubeObject, retained?: KubeObject): ApplyResult {
    const result = { copy, delivered: { sent, result: digestOfCopy(copy, retained), uid: copy.metadata.uid } };
    if (!delivered) return { ...result, wrote: 'manifest' };
    member.repairs.count(keyOf(work.metadata));
    const repaired = before ? differingFields(ours(before), ours(copy)) : [];
    // The member has kept its own change, as it does with a default that is new to it.
    return before && repaired.length === 0 ? result : { ...result, wrote: { repaired } };
  }
  const create = () => send(item, 'POST', { namespace: manifest.metadata.namespace }, desired);

  const cached = await cachedCopy(item);
  if (cached && (await isAsDelivered(cached))) return { copy: cached, delivered };
  const againAt = delivered && member.repairs.postponedUntil(keyOf(work.metadata));
  if (againAt) return { copy: cached, delivered, againAt };
  // A new Work's object is very likely new too, so it is worth a try before looking.
  const created = cached || work.status ? undefined : await create().catch(ignoring('AlreadyExists'));
  if (created) return resultFor(created);

  const live = await readLive(item);
  if (!live) return resultFor(await create());
  if (
    !isOurs(live, work, controlPlane) &&
    own(manifest.metadata.annotations, Mark.conflictResolution) !== 'overwrite'
  ) {
    // A namespace that is already there serves its purpose, and stays the member's own.
    if (isNamespace(manifest)) return {};
    throw refusalToAdopt(item);
  }
  if (isTerminating(live)) {
    throw new FlotillaError(
      'Forbidden',
      'it is being deleted on the member, and will be created again once it has gone',
    );
  }
  if (await isAsDelivered(live)) return { copy: live, delivered };
  const retained = await retain(live);
  return resultFor(await send(item, 'PUT', manifest.metadata, retained), live, retained);
}

/** Deletes the copy, or hands it over to the member. It leaves alone anything that is not ours. */
export async function withdraw(item: WorkManifest): Promise<void> {
  const { manifest, work, controlPlane, cluster } = item;
  const live = await readLive(item);
  if (!live || !isOursToRemove(live, manifest, work, controlPlane)) return;
  const { uid, resourceVersion } = live.metadata;
  // Deleting a namespace would take the leaving member's own objects with it, and those that were to be preserved.
  const isKept = work.spec.preserveResourcesOnDeletion === true || (isNamespace(manifest) && isTerminating(cluster));
  const request = isKept
    ? send(item, 'PATCH', manifest.metadata, disowningPatch(live))
    : send(item, 'DELETE', manifest.metadata, {
        propagationPolicy: 'Background',
        preconditions: { uid, resourceVersion },
      });
  await request.catch(ignoring('NotFound'));
}

/** Whether anything of a withdrawn copy may still run: the object, held by a finalizer, or its pods. */
export async function lingers(item: WorkManifest): Promise<boolean> {
  const { member, manifest, work, controlPlane, signal } = item;
  const live = await readLive(item);
  if (live) return isOursToRemove(live, manifest, work, controlPlane);
  const labels = Object.entries(podSelectorOf(manifest) ?? {});
  if (labels.length === 0) return false;
  const labelSelector = labels.map((pair) => pair.join('=')).join();
  const query = new URLSearchParams({ labelSelector, fieldSelector: UNFINISHED_PODS }).toString();
  const path = pathOf(builtIn.Pod, { namespace: manifest.metadata.namespace });
  return listAt(await member.client.request('GET', `${path}?${query}`, { signal }), 'items').length > 0;
}
