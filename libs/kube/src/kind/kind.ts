import { describeFields, type Environment, type FieldError, FlotillaError } from '@flotilla/base';
import { type KubeObject, splitApiVersion } from '../object.ts';
import type { NameRule } from '../schema/names.ts';
import type { Schema } from '../schema/schema.ts';
import type { Faults } from '../schema/validation.ts';
import type { Column } from './columns.ts';

/** What is particular to a kind in the life of its objects. Every writer goes through these. */
export interface KindRules<T extends KubeObject = KubeObject> {
  /** A DNS subdomain unless given. */
  readonly nameRule?: NameRule;
  onCreate?(object: T, environment: Environment): T;
  /** Fills in defaults. */
  onWrite?(object: T, environment: Environment): T;
  /** May add a finalizer, or throw to refuse. */
  onDelete?(object: T): T;
  /** Its last owner has gone. It stays as what this returns, or with nothing it is deleted. */
  onOwnersGone?(object: T): T | undefined;
  validate?(object: T, stored: T | undefined, environment: Environment): Faults;
  /** By dotted path, fields that clients rely on. They are served and never stored, so they change nothing on members. */
  shownFields?(object: T): Readonly<Record<string, unknown>>;
  /** The fields that are set, and that Flotilla stores without acting on. */
  ignoredFields?(object: T): string[];
  /** What is allowed, and probably does not do what its writer expects. The client is shown these. */
  warnings?(object: T): Iterable<string>;
}

export interface PrinterColumn {
  readonly name?: string;
  readonly type?: string;
  readonly jsonPath?: string;
  readonly priority?: number;
}

/** How the rest of Flotilla treats a kind. Nothing else keeps a list of kinds. */
export interface KindTraits<T extends KubeObject = KubeObject> {
  /** A policy may propagate its objects. */
  readonly isTemplate?: boolean;
  /** Its group is not Flotilla's own. A CRD may define other kinds there, or this one, and then takes its place. */
  readonly yieldsToDefinition?: boolean;
  /** It is stored, and not served. */
  readonly isInternal?: boolean;
  /** Placement or rendering depends on it, so `flotilla plan` must be able to list it. */
  readonly affectsPlans?: boolean;
  /** `flotilla plan` goes by it for those who may list it, and does without it for others. */
  readonly isNotedInPlans?: boolean;
  /** Which of its objects are encrypted in the store, if any. */
  readonly encrypted?: 'always' | 'if it holds a Secret';
  /**
   * The least of the default roles that may read it, and write it. Without one, only `cluster-admin` may. `console` is
   * the read-only token in the link that `flotilla up` prints.
   */
  readonly access?: { readonly read: 'view' | 'edit' | 'admin' | 'console'; readonly write?: 'edit' | 'admin' };
  /**
   * `flotilla apply` sends the kinds that have this first, from the lowest up. One that is also a template waits for the
   * cluster-wide policies in the same files.
   */
  readonly applyOrder?: number;
  /** What `kubectl get` shows besides name and age. */
  readonly columns?: readonly Column[];
  /** The dotted paths, beyond name and namespace, that field selectors may use. */
  readonly selectableFields?: readonly string[];
  /** The templates of which an object holds a copy. Whoever may not read those is not shown it in a plan. */
  embeddedIn?(object: T): readonly KubeObject[];
}

/** Between a stored object and another API's view of it. Neither way sets `apiVersion`. */
export interface Conversion {
  /** The dotted paths that differ: a field's in the view, and the stored field that it stands for. */
  readonly renames: readonly (readonly [shown: string, stored: string])[];
  readonly show: (stored: KubeObject) => KubeObject;
  /** `stored` is the object that is being replaced, for what the view cannot express. */
  readonly store: (shown: KubeObject, stored: KubeObject | undefined) => KubeObject;
}

/** One version of one kind of object. */
export interface Kind<T extends KubeObject = KubeObject> extends KindRules<T>, KindTraits<T> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly singular?: string;
  readonly namespaced: boolean;
  readonly shortNames?: readonly string[];
  readonly categories?: readonly string[];
  /** If it does not take them all. */
  readonly verbs?: readonly string[];
  readonly schema: Schema;
  /** A definition's own columns, which take the place of `columns` and the age. */
  readonly printerColumns?: readonly PrinterColumn[];
  /** Set for the kinds built into Kubernetes, which alone take protobuf and strategic merge patches. */
  readonly builtInSchemaName?: string;
  readonly hasStatus: boolean;
  readonly scale?: { readonly specReplicas: string[]; readonly statusReplicas: string[]; readonly selector?: string[] };
  /** The version in which objects are stored, if it is another. */
  readonly storedAs?: string;
  /** For a custom kind, the schema of each of its versions by apiVersion. */
  readonly versionSchemas?: Readonly<Record<string, Schema>>;
  /** It has no objects of its own, and shows those of another kind. */
  readonly view?: Conversion & { readonly of: Kind };
  /** Only a webhook could convert its objects, and none is called. So each stays in the version that it was written in. */
  readonly keepsWrittenVersion?: boolean;
}

/** `deployments.apps`: the kind's name in the store and in messages. All its versions share it. */
export function collectionOf({ apiVersion, plural }: Pick<Kind, 'apiVersion' | 'plural'>): string {
  const { group } = splitApiVersion(apiVersion);
  return group ? `${plural}.${group}` : plural;
}

export const typeOf = ({ apiVersion, kind }: Pick<Kind, 'apiVersion' | 'kind'>) => ({ apiVersion, kind });

/** For an error whose message opens with the object's kind and name. */
export const errorSubjectOf = ({ apiVersion, kind, metadata: { name } }: KubeObject) => ({
  group: splitApiVersion(apiVersion).group,
  kind,
  name,
});

function errorAbout(code: 'NotFound' | 'AlreadyExists' | 'Conflict', message: (subject: string) => string) {
  return (kind: Kind, name: string) =>
    new FlotillaError(code, message(`${collectionOf(kind)} "${name}"`), {
      subject: { group: splitApiVersion(kind.apiVersion).group, kind: kind.plural, name },
    });
}

export const notFound = errorAbout('NotFound', (subject) => `${subject} not found`);
export const alreadyExists = errorAbout('AlreadyExists', (subject) => `${subject} already exists`);
export const modified = errorAbout('Conflict', (subject) => `${subject} has been modified by another writer`);

export const invalid = ({ apiVersion, kind }: Kind, name: string, fields: readonly FieldError[]) =>
  new FlotillaError('Invalid', `${kind} "${name}" is invalid: ${describeFields(fields)}`, {
    subject: { group: splitApiVersion(apiVersion).group, kind, name },
    // A fault may carry the values that it was found in, and those are not for the reply.
    fields: fields.map(({ field, message, reason }) => ({ field, message, ...(reason && { reason }) })),
  });

export const isTemplateKind = ({ isTemplate = false }: Kind): boolean => isTemplate;
