// One manifest on its way to a member, and the requests that are made for it.
import { FlotillaError, hasCode, ignoring } from '@flotilla/base';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { ManifestStatus, Work } from '@flotilla/kinds/work';
import { groupKindOf, keyOf, type KubeObject, redacted } from '@flotilla/kube';
import { pathOf, type ResourceType } from '@flotilla/kube-client';
import type { Interpreter } from '@flotilla/rules';
import type { Member } from '../member.ts';
import type { DeliveryContext } from '../ports.ts';
import { isOurs } from './copy.ts';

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

/** The same, while it is being applied. */
export interface Delivery extends WorkManifest {
  /** The manifest with our marks. */
  readonly desired: KubeObject;
  readonly digest: string;
  /** Absent until this very manifest has been delivered. */
  readonly delivered?: ManifestStatus['delivered'];
}

/** How a copy differs from its manifest, and is left to. */
export type Differences = Pick<
  ManifestStatus,
  'drifted' | 'contested' | 'dropped' | 'removed' | 'scaledByMember' | 'scaledTo'
>;

export interface ApplyResult {
  /** Absent if the member has none that is ours. */
  readonly copy?: KubeObject;
  readonly delivered?: ManifestStatus['delivered'];
  /** The copy was read from the member just now, and not from a cache that may be stale. */
  readonly isFresh?: boolean;
  /** The copy was a Job, and may have finished before it went. */
  readonly hasGoneUnseen?: boolean;
  readonly differences?: Differences;
  /** What was written, if anything: the manifest, or a repair of these fields. None are named if the copy had gone. */
  readonly wrote?: 'manifest' | 'replacement' | { readonly repaired: readonly string[] };
  /** When to look again, for a reason that no watch tells of. */
  readonly againAt?: number;
}

async function send(
  { member, work, manifest, lease, deadline: { signal } }: WorkManifest,
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  body?: object,
): Promise<KubeObject> {
  if (lease.confirm && method !== 'GET') await lease.confirm();
  lease.check();
  const contentType = method === 'PATCH' ? 'application/merge-patch+json' : undefined;
  try {
    return (await member.client.request(method, path, { body, contentType, signal })) as KubeObject;
  } catch (error) {
    const mayYetArrive = signal.aborted || hasCode(error, 'ServiceUnavailable', 'InternalError');
    if (method === 'POST' && mayYetArrive) member.doubts.note([work]);
    throw error instanceof FlotillaError ? new FlotillaError(error.code, redacted(error.message, manifest)) : error;
  }
}

const pathTo = ({ type, manifest }: WorkManifest) => pathOf(type, manifest.metadata);

/** What lies where the credentials have no rights counts as absent, and so is left alone. */
export const readLive = async (item: WorkManifest): Promise<KubeObject | undefined> =>
  item.member.covers(item.manifest) ? send(item, 'GET', pathTo(item)).catch(ignoring('NotFound')) : undefined;

export function create(delivery: Delivery, { dryRun = false } = {}): Promise<KubeObject> {
  const path = pathOf(delivery.type, { namespace: delivery.manifest.metadata.namespace });
  return send(delivery, 'POST', dryRun ? `${path}?dryRun=All` : path, delivery.desired);
}

export const update = (item: WorkManifest, object: KubeObject): Promise<KubeObject> =>
  send(item, 'PUT', pathTo(item), object);

export const patch = (item: WorkManifest, mergePatch: object): Promise<KubeObject> =>
  send(item, 'PATCH', pathTo(item), mergePatch);

/** Only as it was read. */
export const remove = (item: WorkManifest, { metadata: { uid, resourceVersion } }: KubeObject): Promise<KubeObject> =>
  send(item, 'DELETE', pathTo(item), { propagationPolicy: 'Background', preconditions: { uid, resourceVersion } });

/** Our copy as the informer has it, which may be a moment out of date. */
export async function cachedCopy({
  member,
  type,
  manifest,
  work,
  controlPlane,
}: WorkManifest): Promise<KubeObject | undefined> {
  if (!member.covers(manifest)) return undefined;
  const copy = (await member.copiesOf(type, manifest)).get(keyOf(manifest.metadata));
  return copy && isOurs(copy, work, controlPlane) ? copy : undefined;
}

export const isNamespace = (manifest: KubeObject): boolean => groupKindOf(manifest) === 'Namespace.';
