import { filterKeys, jsonEqual, type JsonObject, own, unlessEmpty } from '@flotilla/base/json';

export type StringMap = Readonly<Record<string, string>>;

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

/** The fields that one client has set. */
export interface ManagedFields {
  readonly manager?: string;
  readonly operation?: string;
  readonly apiVersion?: string;
  readonly subresource?: string;
  readonly time?: string;
  readonly fieldsType?: string;
  readonly fieldsV1?: unknown;
}

/** The field manager of a write that puts back what an object was, and leaves its fields with their owners. */
export const UNDO_MANAGER = 'flotilla-undo';

export interface ObjectName {
  readonly namespace?: string;
  readonly name: string;
}

export interface ObjectMeta extends ObjectName {
  readonly generateName?: string;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly deletionGracePeriodSeconds?: number;
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
  readonly finalizers?: readonly string[];
  readonly ownerReferences?: readonly OwnerReference[];
  readonly managedFields?: readonly ManagedFields[];
}

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObjectMeta;
  readonly [field: string]: unknown;
}

export type ObjectType = Pick<KubeObject, 'apiVersion' | 'kind'>;

export interface Resource<Spec, Status = undefined> extends KubeObject {
  readonly spec: Spec;
  readonly status?: Status;
}

export interface ObjectReference extends ObjectName {
  readonly apiVersion: string;
  readonly kind: string;
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

/** Names an object within its kind. */
export const keyOf = ({ namespace, name }: ObjectName): string => (namespace ? `${namespace}/${name}` : name);

/** The key of the object that a pair of annotations points to. */
export function keyIn(annotations: StringMap | undefined, marks: Required<ObjectName>): string | undefined {
  const name = own(annotations, marks.name);
  return name ? keyOf({ namespace: own(annotations, marks.namespace), name }) : undefined;
}

export function parseKey(key: string): ObjectName {
  const slash = key.indexOf('/');
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

export const referenceTo = ({ apiVersion, kind, metadata: { namespace, name } }: KubeObject): ObjectReference => ({
  apiVersion,
  kind,
  namespace,
  name,
});

/** Names a kind, whatever its version. */
export const groupKindOf = ({ apiVersion, kind }: ObjectType): string => `${kind}.${splitApiVersion(apiVersion).group}`;

/** Unlike `groupKindOf`, it tells versions apart. */
export const typeKeyOf = ({ apiVersion, kind }: ObjectType): string => `${apiVersion}/${kind}`;

/** Names an object among those of every kind. */
export const identityOf = (reference: ObjectReference): string => `${groupKindOf(reference)}/${keyOf(reference)}`;

export const identify = (object: KubeObject): string => identityOf(referenceTo(object));

export function parseIdentity(identity: string): { groupKind: string; key: string } {
  const slash = identity.indexOf('/');
  return { groupKind: identity.slice(0, slash), key: identity.slice(slash + 1) };
}

export const uidOf = (object: KubeObject): string => object.metadata.uid ?? '';
export const revisionOf = (object: KubeObject): number => Number(object.metadata.resourceVersion);
export const generationOf = (object: KubeObject): number => object.metadata.generation ?? 0;
export const isTerminating = (object: KubeObject): boolean => object.metadata.deletionTimestamp !== undefined;

export const withMetadata = <T extends KubeObject>(object: T, change: Partial<ObjectMeta>): T => ({
  ...object,
  metadata: { ...object.metadata, ...change },
});

function equalApartFrom(ignored: readonly string[], a: object, b: object): boolean {
  const [first, second] = [a as JsonObject, b as JsonObject];
  for (const key in first) if (!ignored.includes(key) && !jsonEqual(first[key], own(second, key))) return false;
  for (const key in second) {
    if (!Object.hasOwn(first, key) && !ignored.includes(key) && second[key] !== undefined) return false;
  }
  return true;
}

/** The resourceVersion does not count either. */
export const differOnlyInStatus = (a: KubeObject, b: KubeObject): boolean =>
  equalApartFrom(['status', 'metadata'], a, b) && equalApartFrom(['resourceVersion'], a.metadata, b.metadata);

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Labels and annotations that are set or removed together. */
export interface Marks {
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

export const withMarks = <T extends KubeObject>(object: T, { labels, annotations }: Marks): T =>
  withMetadata(object, {
    labels: unlessEmpty({ ...object.metadata.labels, ...labels }),
    annotations: unlessEmpty({ ...object.metadata.annotations, ...annotations }),
  });

/** Removes these keys from both labels and annotations. */
export function withoutMarks<T extends KubeObject>(object: T, keys: readonly string[]): T {
  const strip = (map?: StringMap) => unlessEmpty(filterKeys(map, (key) => !keys.includes(key)));
  return withMetadata(object, {
    labels: strip(object.metadata.labels),
    annotations: strip(object.metadata.annotations),
  });
}

export const hasFinalizer = (object: KubeObject, finalizer: string): boolean =>
  object.metadata.finalizers?.includes(finalizer) ?? false;

export const withFinalizer = <T extends KubeObject>(object: T, finalizer: string): T =>
  hasFinalizer(object, finalizer)
    ? object
    : withMetadata(object, { finalizers: [...(object.metadata.finalizers ?? []), finalizer] });

export const withoutFinalizer = <T extends KubeObject>(object: T, finalizer: string): T =>
  withMetadata(object, { finalizers: unlessEmpty(object.metadata.finalizers?.filter((one) => one !== finalizer)) });

export const controllerReference = (owner: KubeObject): OwnerReference => ({
  apiVersion: owner.apiVersion,
  kind: owner.kind,
  name: owner.metadata.name,
  uid: uidOf(owner),
  controller: true,
  blockOwnerDeletion: true,
});

export const isOwnedBy = (object: KubeObject, owner: KubeObject): boolean =>
  object.metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid) ?? false;
