// Fields that a member takes and does not store, because its schema lacks them.
import { copySettingsOf } from '@flotilla/kinds/placement';
import type { ManifestStatus } from '@flotilla/kinds/work';
import type { KubeObject } from '@flotilla/kube';
import { DEFINITION_POLL_MS } from '../cluster/definitions.ts';
import { missingFields } from '../ownership/missing.ts';
import type { Delivery } from './target.ts';

/** A server goes on pruning by a definition's old schema for a moment. */
const SCHEMA_SETTLES_MS = 5000;

/** The revision of the member's schema for this kind, once a write would be judged by it. */
export async function settledSchemaOf({ member, cluster, type }: Delivery): Promise<string | undefined> {
  const { id, since } = await member.definitions.revisionOf(type);
  const isSettled = member.clock.monotonic() >= since + SCHEMA_SETTLES_MS;
  return isSettled ? (id ?? cluster.status?.kubernetesVersion ?? '') : undefined;
}

/** `schema` is the one by which `sent` is known to have been judged. */
export async function droppedFrom(
  { member, type, desired }: Delivery,
  sent: KubeObject,
  copy: KubeObject,
  schema: string | undefined,
): Promise<{ dropped?: ManifestStatus['dropped']; againAt?: number }> {
  const missing = missingFields(sent, copy, copySettingsOf(desired).ignoredFields);
  const keepsZeros =
    missing.some(({ isZero }) => isZero) && (await member.definitions.revisionOf(type)).id !== undefined;
  const fields = missing.filter(({ isZero }) => keepsZeros || !isZero).map(({ field }) => field);
  return fields.length > 0 ? { dropped: { fields, schema }, againAt: member.clock.now() + DEFINITION_POLL_MS } : {};
}
