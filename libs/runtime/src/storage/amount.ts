// How much of its namespace's cap an object takes.
import { stringifyJson } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { CacheSelection } from '../cache/selection.ts';

export const STORAGE_MEASURES = ['objects', 'bytes'] as const;
export type StorageMeasure = (typeof STORAGE_MEASURES)[number];
export type StorageAmount = Readonly<Record<StorageMeasure, number>>;

export const NOTHING: StorageAmount = { objects: 0, bytes: 0 };

export const plus = (a: StorageAmount, b: StorageAmount): StorageAmount => ({
  objects: a.objects + b.objects,
  bytes: a.bytes + b.bytes,
});

export const minus = (a: StorageAmount, b: StorageAmount): StorageAmount => ({
  objects: a.objects - b.objects,
  bytes: a.bytes - b.bytes,
});

/** The managedFields of a small object can be larger than the rest of it, by this much. */
const MANAGED_FIELDS_ALLOWANCE_BYTES = 4096;
/** No Event that Flotilla records is larger. */
const RECORDED_EVENT_BYTES = 4096;

const bytesOf = (value: unknown) => Buffer.byteLength(stringifyJson(value));

/**
 * What the server adds at each write is left out, or an edit that changes no size could count as growth. A client can set
 * managedFields too, so they count once they outweigh the object.
 */
function measure(object: KubeObject): StorageAmount {
  const { managedFields } = object.metadata;
  const content = withMetadata(object, { managedFields: undefined, resourceVersion: undefined, generation: undefined });
  const bytes = Math.max(bytesOf(content), bytesOf(managedFields ?? []) - MANAGED_FIELDS_ALLOWANCE_BYTES);
  // They come and go by themselves, and would make it a matter of luck whether a write passes.
  const isRecordedEvent =
    !managedFields && bytes <= RECORDED_EVENT_BYTES && groupKindOf(object) === groupKindOf(builtIn.Event);
  return isRecordedEvent ? NOTHING : { objects: 1, bytes };
}

const measured = new WeakMap<KubeObject, StorageAmount>();

export function amountOf(object: KubeObject | undefined): StorageAmount {
  if (!object) return NOTHING;
  const amount = measured.get(object) ?? measure(object);
  measured.set(object, amount);
  return amount;
}

/** Keeps an object's name, and what `amountOf` says of it. So a service can count Secrets without holding them. */
export const nameAndAmount: NonNullable<CacheSelection['project']> = (object) => {
  const { apiVersion, kind, metadata } = object;
  const { namespace, name, uid, resourceVersion } = metadata;
  const part = { apiVersion, kind, metadata: { namespace, name, uid, resourceVersion } };
  measured.set(part, amountOf(object));
  return part;
};
