// Everything that decisions depend on, at one moment, for `flotilla plan`.
import { Readable } from 'node:stream';
import { type Action, actionOn } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { stringifyJson, valueAt } from '@flotilla/base/json';
import { SERVED_KINDS, STORED_KINDS } from '@flotilla/kinds';
import type { Reservation } from '@flotilla/kinds/binding';
import { CLUSTER_NAMESPACE } from '@flotilla/kinds/cluster';
import { QuotaReport } from '@flotilla/kinds/quota-report';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import { collectionOf, isTemplateKind, type Kind } from '@flotilla/kube/kind';
import type { StorageAmount, StorageSettings } from '@flotilla/runtime';
import type { QueryContext } from './context.ts';
import { reservedElsewhere, viewFrom } from './namespace-state.ts';

export interface StateHeader {
  readonly exclusions: { readonly apis: readonly string[]; readonly namespaces: readonly string[] };
  readonly enforceQuotas: boolean;
  /** The collections of templates, quotas and autoscalers that the caller may not list, and that have objects. */
  readonly hidden: readonly string[];
  /** If only some namespaces were asked for. */
  readonly reserved?: readonly Reservation[];
  /** The usual cap, and the use of each namespace that has one. Not all that they store is in the lines. */
  readonly storage?: StorageSettings & { readonly used: Readonly<Record<string, StorageAmount>> };
}

export interface StateLine {
  readonly collection: string;
  readonly object: KubeObject;
}

/** Without any of these, a plan would be wrong and not just partial. */
const DECIDING_KINDS = SERVED_KINDS.filter(({ affectsPlans }) => affectsPlans);

const NOTED_KINDS = SERVED_KINDS.filter(({ isNotedInPlans }) => isNotedInPlans);
const EMBEDDING_KINDS = STORED_KINDS.filter((kind) => 'embeddedIn' in kind);

const templateKindsIn = (stored: readonly Kind[]) =>
  stored.filter((kind) => isTemplateKind(kind) && !kind.affectsPlans);

export const kindsInPlans = (stored: readonly Kind[]): Kind[] => [
  ...DECIDING_KINDS,
  QuotaReport,
  ...NOTED_KINDS,
  ...templateKindsIn(stored),
  ...EMBEDDING_KINDS,
];

export const settingsOf = ({
  exclusions,
  enforceQuotas,
}: QueryContext): Pick<StateHeader, 'exclusions' | 'enforceQuotas'> => ({
  exclusions: { apis: exclusions.apis, namespaces: exclusions.namespaces.map(({ source }) => source) },
  enforceQuotas,
});

/** Nothing for the whole control plane. */
export function namespacesAskedIn(query: unknown): string[] | undefined {
  const asked = valueAt(query, 'namespace');
  if (asked === undefined) return undefined;
  const namespaces = [asked].flat().filter((one) => typeof one === 'string');
  if (namespaces.includes('')) throw new FlotillaError('BadRequest', 'namespace: must not be empty');
  return namespaces;
}

/** For some namespaces, one right stands for the part of the cluster-scoped objects that bears on them. */
export function needsOfState(namespaces: readonly string[] | undefined): Action[] {
  if (!namespaces) return DECIDING_KINDS.map((kind) => actionOn('list', kind, {}));
  const kinds = DECIDING_KINDS.filter(({ namespaced }) => namespaced);
  return [
    { verb: 'get', path: '/admin/v1/state' },
    ...namespaces.flatMap((namespace) => kinds.map((kind) => actionOn('list', kind, { namespace }))),
  ];
}

/** JSON lines: a header, and then the objects. Snapshots and Works go to whoever may list the templates in them. */
export function stateStream(context: QueryContext, namespaces?: readonly string[]): Readable {
  const { allObjects, objectsOf, allows, storageCaps } = context;
  const { stored } = allObjects.catalog();
  const view = namespaces ? viewFrom(namespaces, stored) : (_kind: Kind, object: KubeObject) => object;
  const seenOf = (kind: Kind) => objectsOf(kind).flatMap((object) => view(kind, object) ?? []);
  const mayList = (kind: Kind) =>
    ((kind.namespaced && namespaces) || [undefined]).every((namespace) =>
      allows(actionOn('list', kind, { namespace })),
    );

  const hidden = [...templateKindsIn(stored), ...NOTED_KINDS.filter(({ namespaced }) => namespaced)].filter(
    (kind) => !mayList(kind),
  );
  const hiddenKinds = new Set(hidden.map(groupKindOf));
  const isVisible = (object: KubeObject) =>
    !hiddenKinds.has(groupKindOf(object)) && object.metadata.namespace !== CLUSTER_NAMESPACE;
  const linesOf = (kind: Kind): StateLine[] =>
    seenOf(kind)
      .filter((object) => (kind.embeddedIn?.(object) ?? [object]).every(isVisible))
      .map((object) => ({ collection: collectionOf(kind), object }));
  const capped = (namespaces ?? storageCaps.cappedNamespaces()).filter((name) => storageCaps.capOf(name));
  const header: StateHeader = {
    ...settingsOf(context),
    hidden: hidden
      .filter((kind) => seenOf(kind).some(({ metadata }) => metadata.namespace !== CLUSTER_NAMESPACE))
      .map(collectionOf),
    reserved: namespaces && reservedElsewhere(namespaces, context),
    storage: { ...storageCaps.settings, used: Object.fromEntries(capped.map((one) => [one, storageCaps.useOf(one)])) },
  };
  const kinds = kindsInPlans(stored).filter((kind) => !NOTED_KINDS.includes(kind) || mayList(kind));
  const lines = [header, ...kinds.flatMap(linesOf)];
  return Readable.from(lines).map((line) => `${stringifyJson(line)}\n`);
}
