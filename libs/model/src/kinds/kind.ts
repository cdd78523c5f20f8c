import type { Environment } from '../environment.ts';
import { describeFields, type FieldError, FlotillaError } from '../errors.ts';
import type { NameRule } from '../names.ts';
import { type KubeObject, splitApiVersion } from '../object.ts';
import type { Schema } from '../schema/schema.ts';
import type { Faults } from '../validation.ts';

/** What is particular to a kind in the life of its objects. Every writer goes through these. */
export interface KindRules<T extends KubeObject = KubeObject> {
  /** A DNS subdomain unless given. */
  readonly nameRule?: NameRule;
  onCreate?(object: T, environment: Environment): T;
  /** Fills in defaults. */
  onWrite?(object: T, environment: Environment): T;
  /** May add a finalizer, or throw to refuse. */
  onDelete?(object: T): T;
  validate?(object: T, stored: T | undefined, environment: Environment): Faults;
  /** The fields that are set, and that Flotilla stores without acting on. */
  ignoredFields?(object: T): string[];
}

export interface PrinterColumn {
  readonly name?: string;
  readonly type?: string;
  readonly jsonPath?: string;
  readonly priority?: number;
}

/** One version of one kind of object. */
export interface Kind<T extends KubeObject = KubeObject> extends KindRules<T> {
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
  readonly printerColumns?: readonly PrinterColumn[];
  /** The dotted paths, beyond name and namespace, that a definition lets field selectors use. */
  readonly selectableFields?: readonly string[];
  /** Set for the kinds built into Kubernetes, which alone take protobuf and strategic merge patches. */
  readonly builtInSchemaName?: string;
  readonly hasStatus: boolean;
  readonly scale?: { readonly specReplicas: string[]; readonly statusReplicas: string[]; readonly selector?: string[] };
  /** The version in which objects are stored, if it is another. */
  readonly storedAs?: string;
}

/** `deployments.apps`: the kind's name in the store and in messages. All its versions share it. */
export function collectionOf({ apiVersion, plural }: Pick<Kind, 'apiVersion' | 'plural'>): string {
  const { group } = splitApiVersion(apiVersion);
  return group ? `${plural}.${group}` : plural;
}

export const typeOf = ({ apiVersion, kind }: Pick<Kind, 'apiVersion' | 'kind'>) => ({ apiVersion, kind });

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
    fields,
  });
