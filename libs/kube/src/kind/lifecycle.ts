// What becomes of an object when it is created, updated or deleted, whoever writes it.
import { digestOf, type Environment, tiesDescendFor, timestamp } from '@flotilla/base';
import { jsonEqual, own, unlessEmpty } from '@flotilla/base/json';
import { generationOf, hasFinalizer, isTerminating, keyOf, type KubeObject, withMetadata } from '../object.ts';
import { dnsSubdomain } from '../schema/names.ts';
import { checkMetadata } from '../schema/validation.ts';
import { invalid, type Kind } from './kind.ts';

const MAX_GENERATED_STEM_LENGTH = 58;

const hasGeneration = (kind: Kind) => !kind.builtInSchemaName || own(kind.schema.properties, 'spec') !== undefined;

/** The generation that `draft` gets when it replaces `stored`, or when it is created. */
export function nextGeneration(kind: Kind, stored: KubeObject | undefined, draft: KubeObject): number {
  if (!stored) return 1;
  const outside = {
    metadata: undefined,
    ...(!kind.keepsWrittenVersion && { apiVersion: undefined }),
    ...(kind.hasStatus && { status: undefined }),
  };
  return generationOf(stored) + (jsonEqual({ ...stored, ...outside }, { ...draft, ...outside }) ? 0 : 1);
}

/** An object that was stored before a rule existed can still be given a status, edited elsewhere, and deleted. */
function newFaults<T extends KubeObject>(kind: Kind<T>, stored: T | undefined, object: T, environment: Environment) {
  const faults = [...(kind.validate?.(object, stored, environment) ?? [])];
  const old = stored && faults.length > 0 ? [...(kind.validate?.(stored, stored, environment) ?? [])] : [];
  return faults.filter((fault) => !old.some((one) => jsonEqual(one, fault)));
}

/**
 * Which of two equal clusters gets a workload's odd replica goes by its uid, as in Karmada. Drawing the uid so that this
 * follows from the name is what lets a plan know it beforehand.
 */
function newUidFor(kind: Kind, object: KubeObject, { newUid }: Environment): string {
  if (!kind.hasStatus || !kind.isTemplate) return newUid();
  const name = { name: object.metadata.name, namespace: kind.namespaced ? object.metadata.namespace : undefined };
  const descends = tiesDescendFor(digestOf(keyOf(name)));
  for (;;) {
    const uid = newUid();
    if (tiesDescendFor(uid) === descends) return uid;
  }
}

/** Applies the kind's defaults and rules, and the metadata that only the system may set. */
function complete<T extends KubeObject>(kind: Kind<T>, stored: T | undefined, draft: T, environment: Environment): T {
  const object = kind.onWrite?.(draft, environment) ?? draft;
  const { metadata } = object;
  const faults = [
    ...(metadata === stored?.metadata ? [] : checkMetadata(metadata, kind.nameRule ?? dnsSubdomain)),
    ...newFaults(kind, stored, object, environment),
  ];
  if (stored && isTerminating(stored) && metadata.finalizers?.some((name) => !hasFinalizer(stored, name))) {
    faults.push({ field: 'metadata.finalizers', message: 'none can be added while the object is being deleted' });
  }
  if (faults.length > 0) throw invalid(kind, metadata.name, faults);

  return withMetadata(kind.keepsWrittenVersion ? object : { ...object, apiVersion: kind.storedAs ?? kind.apiVersion }, {
    namespace: kind.namespaced ? metadata.namespace : undefined,
    uid: stored?.metadata.uid ?? newUidFor(kind, object, environment),
    resourceVersion: stored?.metadata.resourceVersion,
    generation: hasGeneration(kind) ? nextGeneration(kind, stored, object) : undefined,
    creationTimestamp: stored?.metadata.creationTimestamp ?? timestamp(environment.clock.now()),
    deletionTimestamp: stored?.metadata.deletionTimestamp,
    deletionGracePeriodSeconds: stored?.metadata.deletionGracePeriodSeconds,
    labels: unlessEmpty(metadata.labels),
    annotations: unlessEmpty(metadata.annotations),
    finalizers: unlessEmpty(metadata.finalizers),
    ownerReferences: unlessEmpty(metadata.ownerReferences),
  });
}

export function afterCreate<T extends KubeObject>(kind: Kind<T>, draft: T, environment: Environment): T {
  const { name, generateName } = draft.metadata;
  const named =
    !name && generateName
      ? withMetadata(draft, { name: generateName.slice(0, MAX_GENERATED_STEM_LENGTH) + environment.newUid().slice(-5) })
      : draft;
  return complete(kind, undefined, kind.onCreate?.(named, environment) ?? named, environment);
}

/** Returns `stored` itself when nothing changes. */
export function afterUpdate<T extends KubeObject>(kind: Kind<T>, stored: T, draft: T, environment: Environment): T {
  const object = jsonEqual(stored, draft) ? stored : complete(kind, stored, draft, environment);
  return jsonEqual(stored, object) ? stored : object;
}

/** Marks the object as terminating. `finalizers` are added to its own. */
export function afterDelete<T extends KubeObject>(
  kind: Kind<T>,
  stored: T,
  finalizers: readonly string[],
  { clock }: Environment,
): T {
  if (isTerminating(stored)) return stored;
  const object = kind.onDelete?.(stored) ?? stored;
  return withMetadata(object, {
    deletionTimestamp: timestamp(clock.now()),
    deletionGracePeriodSeconds: 0,
    generation: hasGeneration(kind) ? generationOf(stored) + 1 : undefined,
    finalizers: unlessEmpty([...new Set([...(object.metadata.finalizers ?? []), ...finalizers])]),
  });
}

/** An object leaves the store once it is terminating and no finalizer holds it. */
export const isFinished = (object: KubeObject): boolean => isTerminating(object) && !object.metadata.finalizers?.length;
