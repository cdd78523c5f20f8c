// Everything that decisions depend on, at one moment, for `flotilla plan`.
import { Readable } from 'node:stream';
import { actionOn } from '@flotilla/auth';
import {
  BINDING_KINDS,
  builtIn,
  Cluster,
  CLUSTER_NAMESPACE,
  ClusterTaintPolicy,
  collectionOf,
  groupKindOf,
  isTemplateKind,
  type Kind,
  type KubeObject,
  manifestsOf,
  OVERRIDE_KINDS,
  POLICY_KINDS,
  ResourceInterpreterCustomization,
  ResourceInterpreterWebhookConfiguration,
  RolloutPolicy,
  type Snapshot,
  SNAPSHOT_KINDS,
  stringifyJson,
  Work,
} from '@flotilla/model';
import type { Sources } from './sources.ts';

export interface StateHeader {
  readonly exclusions: { readonly apis: readonly string[]; readonly namespaces: readonly string[] };
  /** The collections of templates that the caller may not list, and that have objects. */
  readonly hidden: readonly string[];
}

export interface StateLine {
  readonly collection: string;
  readonly object: KubeObject;
}

/** Without any of these, a plan would be wrong and not just partial. */
export const DECIDING_KINDS: readonly Kind[] = [
  Cluster,
  ClusterTaintPolicy,
  ...POLICY_KINDS,
  ...OVERRIDE_KINDS,
  RolloutPolicy,
  ...BINDING_KINDS,
  ResourceInterpreterCustomization,
  ResourceInterpreterWebhookConfiguration,
  builtIn.CustomResourceDefinition,
  builtIn.Namespace,
  builtIn.PriorityClass,
];

/** JSON lines: a header, and then the objects. Snapshots and Works go to whoever may list the templates in them. */
export function stateStream({ inventory, objectsOf, allows, exclusions }: Sources): Readable {
  const { apis, namespaces } = exclusions;
  const templateKinds = inventory
    .catalog()
    .stored.filter((kind) => isTemplateKind(kind) && !DECIDING_KINDS.includes(kind));
  const hidden = templateKinds.filter((kind) => !allows(actionOn('list', kind, {})));
  const hiddenKinds = new Set(hidden.map(groupKindOf));
  const isVisible = (object: KubeObject) =>
    !hiddenKinds.has(groupKindOf(object)) && object.metadata.namespace !== CLUSTER_NAMESPACE;
  const linesOf = (
    kind: Kind,
    contents: (object: KubeObject) => readonly KubeObject[] = (object) => [object],
  ): StateLine[] =>
    objectsOf(kind)
      .filter((object) => contents(object).every(isVisible))
      .map((object) => ({ collection: collectionOf(kind), object }));
  const header: StateHeader = {
    exclusions: { apis, namespaces: namespaces.map(({ source }) => source) },
    hidden: hidden
      .filter((kind) => objectsOf(kind).some(({ metadata }) => metadata.namespace !== CLUSTER_NAMESPACE))
      .map(collectionOf),
  };
  const lines = [
    header,
    ...[...DECIDING_KINDS, ...templateKinds].flatMap((kind) => linesOf(kind)),
    ...SNAPSHOT_KINDS.flatMap((kind) => linesOf(kind, (snapshot) => [(snapshot as Snapshot).template])),
    ...linesOf(Work, (work) => manifestsOf(work as Work)),
  ];
  return Readable.from(lines).map((line) => `${stringifyJson(line)}\n`);
}
