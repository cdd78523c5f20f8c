// How much of its namespace's cap an object takes.
import { filterKeys, objectAt, own, stringifyJson, unlessEmpty } from '@flotilla/base/json';
import { Steering } from '@flotilla/kinds/binding';
import { groupKindOf, type KubeObject, withMetadata, withoutMarks } from '@flotilla/kube';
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

/** The most that is free of each annotation that steers a rollout. */
const STEERING_BYTES = 256;
const CONTROL_FIELDS = ['replicas', 'paused', 'suspend'];

const bytesOf = (value: unknown) => Buffer.byteLength(stringifyJson(value));

/** A full namespace must still be able to scale a workload, and to stop or approve a rollout. None of this can be large. */
function withoutControls(object: KubeObject): KubeObject {
  const steering = Object.values(Steering).filter(
    (key) => bytesOf(own(object.metadata.annotations, key) ?? '') <= STEERING_BYTES,
  );
  const [unsteered, spec] = [withoutMarks(object, steering), objectAt(object, 'spec')];
  const isControl = (key: string) => CONTROL_FIELDS.includes(key) && ['number', 'boolean'].includes(typeof spec?.[key]);
  return spec ? { ...unsteered, spec: unlessEmpty(filterKeys(spec, (key) => !isControl(key))) } : unsteered;
}

/**
 * What the server adds at each write is left out, or an edit that changes no size could count as growth. A client can set
 * managedFields too, so they count once they outweigh the object.
 */
function measure(object: KubeObject): StorageAmount {
  const { managedFields } = object.metadata;
  const content = withMetadata(withoutControls(object), {
    managedFields: undefined,
    resourceVersion: undefined,
    generation: undefined,
  });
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
