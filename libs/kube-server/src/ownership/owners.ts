// Who owns which fields, and how a write changes that.
import { FlotillaError, timestamp } from '@flotilla/base';
import { compareText, unlessEmpty } from '@flotilla/base/json';
import { type KubeObject, type ManagedFields, UNDO_MANAGER, withMetadata } from '@flotilla/kube';
import { errorSubjectOf } from '@flotilla/kube/kind';
import type { Schema } from '@flotilla/kube/schema';
import {
  describePath,
  type FieldPath,
  type FieldSet,
  fromFieldsV1,
  pathCounter,
  pathTo,
  ROOT,
  toFieldsV1,
  withAncestors,
} from './field-set.ts';
import { compare, type Difference, fieldsOf, merged, pruned } from './merge.ts';

const MAX_UPDATERS = 10;
const SYSTEM_METADATA = [
  'name',
  'namespace',
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'selfLink',
];
const NOBODYS = new Set([
  ROOT,
  ...['apiVersion', 'kind', 'metadata'].map((name) => pathTo(name)),
  ...SYSTEM_METADATA.map((name) => pathTo('metadata', name)),
]);

/** The client that is writing. */
export interface Writer {
  readonly manager: string;
  readonly apiVersion: string;
  readonly subresource?: string;
  readonly now: number;
}

interface Owner {
  readonly entry: ManagedFields;
  readonly fields: FieldSet;
}

const select = (paths: Iterable<FieldPath>, test: (path: FieldPath) => boolean) => new Set([...paths].filter(test));
const ownable = (paths: Iterable<FieldPath>) => select(paths, (path) => !NOBODYS.has(path));
const bare = (object: KubeObject | undefined) => (object ? withMetadata(object, { managedFields: undefined }) : {});

function ownersIn(entries: readonly ManagedFields[] = []): Owner[] {
  const counted = pathCounter();
  return entries.map((entry) => ({ entry, fields: fromFieldsV1(entry.fieldsV1, counted) }));
}

const entryFor = ({ manager, apiVersion, subresource, now }: Writer, operation: string): ManagedFields => ({
  manager,
  operation,
  apiVersion,
  subresource,
  time: timestamp(now),
  fieldsType: 'FieldsV1',
});

const isEntryOf =
  (writer: Writer, operation: string) =>
  ({ entry }: Owner) =>
    entry.manager === writer.manager &&
    entry.operation === operation &&
    (entry.subresource || undefined) === writer.subresource;

function differenceOf(before: KubeObject | undefined, after: KubeObject, schema: Schema): Difference {
  const { changed, removed } = compare(bare(before), bare(after), schema);
  return { changed: ownable(changed), removed: ownable(removed) };
}

const losing =
  ({ changed, removed }: Difference) =>
  (owner: Owner): Owner => ({
    ...owner,
    fields: select(owner.fields, (path) => !changed.has(path) && !removed.has(path)),
  });

/** Appliers first, then by time. Too many updaters are folded into one, so that the list cannot grow without end. */
function withOwners(object: KubeObject, all: readonly Owner[]): KubeObject {
  const owners = all
    .filter(({ fields }) => fields.size > 0)
    .sort(
      ({ entry: a }, { entry: b }) =>
        compareText(a.operation ?? '', b.operation ?? '') || compareText(a.time ?? '', b.time ?? ''),
    );
  const updaters = owners.filter(({ entry }) => entry.operation !== 'Apply');
  const ancient = updaters.length > MAX_UPDATERS ? updaters.slice(0, 1 - MAX_UPDATERS) : [];
  const folded = ancient.slice(0, 1).map(({ entry }) => ({
    entry: { ...entry, manager: 'ancient-changes', subresource: undefined },
    fields: new Set(ancient.flatMap(({ fields }) => [...fields])),
  }));
  const gone = new Set(ancient);
  const kept = owners.flatMap((owner) => (owner === ancient[0] ? folded : gone.has(owner) ? [] : [owner]));
  return withMetadata(object, {
    managedFields: unlessEmpty(kept.map(({ entry, fields }) => ({ ...entry, fieldsV1: toFieldsV1(fields) }))),
  });
}

/**
 * An undo puts back values that the owners once set, so it takes nothing from them. A field that it brings back goes to
 * the latest applier, whose next apply can then remove it again.
 */
function afterUndo(owners: readonly Owner[], { changed, removed }: Difference): Owner[] | undefined {
  const applier = owners.findLast(({ entry }) => entry.operation === 'Apply' && !entry.subresource);
  const owned = new Set(owners.flatMap(({ fields }) => [...fields]));
  const unowned = select(changed, (path) => !owned.has(path));
  return (
    applier &&
    owners
      .map((owner) => (owner === applier ? { ...owner, fields: new Set([...owner.fields, ...unowned]) } : owner))
      .map(losing({ changed: new Set(), removed }))
  );
}

/** An ordinary write takes what it changes from whoever had it. A client may also rewrite the list, or reset it with `[{}]`. */
export function afterUpdateBy(
  writer: Writer,
  stored: KubeObject | undefined,
  draft: KubeObject,
  schema: Schema,
): KubeObject {
  const entries =
    (stored && !writer.subresource && unlessEmpty(draft.metadata.managedFields)) || stored?.metadata.managedFields;
  const owners = ownersIn(entries).filter(({ fields }) => fields.size > 0);
  // As in Kubernetes, an object whose owners are unknown is left so until it is first applied.
  if (stored && owners.length === 0) return withOwners(draft, []);
  const difference = differenceOf(stored, draft, schema);
  if (difference.changed.size + difference.removed.size === 0) return withOwners(draft, owners);
  const undone = writer.manager === UNDO_MANAGER ? afterUndo(owners, difference) : undefined;
  if (undone) return withOwners(draft, undone);
  const rest = owners.map(losing(difference));
  const previous = rest.find(isEntryOf(writer, 'Update'));
  const mine = {
    entry: entryFor(writer, 'Update'),
    fields: new Set([...(previous?.fields ?? []), ...difference.changed]),
  };
  return withOwners(draft, [...rest.filter((owner) => owner !== previous), mine]);
}

function conflictOver(contested: readonly Owner[], object: KubeObject): FlotillaError {
  const nameOf = ({ manager = '', subresource, operation, apiVersion = '' }: ManagedFields) =>
    `"${manager}"${subresource ? ` with subresource "${subresource}"` : ''}${operation === 'Update' ? ` using ${apiVersion}` : ''}`;
  const fields = contested.flatMap(({ entry, fields }) =>
    [...fields].map((path) => ({
      reason: 'FieldManagerConflict',
      field: describePath(path),
      message: `conflict with ${nameOf(entry)}`,
    })),
  );
  const lists = contested.map(({ entry, fields }) =>
    [`conflicts with ${nameOf(entry)}:`, ...[...fields].map(describePath)].join('\n- '),
  );
  const [only] = fields;
  const message =
    only && fields.length === 1
      ? `1 conflict: ${only.message}: ${only.field}`
      : `${fields.length} conflicts: ${lists.join('\n')}`;
  const subject = errorSubjectOf(object);
  return new FlotillaError('Conflict', `Apply failed with ${message}`, { subject, fields, final: true });
}

export interface Application {
  readonly writer: Writer;
  readonly live: KubeObject | undefined;
  readonly applied: KubeObject;
  readonly schema: Schema;
  /** Whether the writer may take this field from its owner. */
  readonly mayTake: (path: FieldPath) => boolean;
}

/** Server-side apply. It throws a Conflict rather than change a field that is another's. */
export function afterApply({ writer, live, applied, schema, mayTake }: Application): KubeObject {
  const known = ownersIn(live?.metadata.managedFields);
  const predecessor = () => ({
    entry: entryFor({ ...writer, manager: 'before-first-apply', subresource: undefined }, 'Update'),
    fields: differenceOf(undefined, { ...(live as KubeObject), status: undefined }, schema).changed,
  });
  const owners = live && known.length === 0 ? [predecessor()] : known;
  const previous = owners.find(isEntryOf(writer, 'Apply'));
  const others = owners.filter((owner) => owner !== previous);

  const fields = ownable(fieldsOf(applied, schema));
  const owned = new Set([...fields, ...others.flatMap((owner) => [...owner.fields])]);
  const claims = { had: withAncestors(previous?.fields ?? []), owned, inUse: withAncestors(owned) };
  const result = pruned(merged(live, applied, schema), schema, claims) as KubeObject;

  const difference = differenceOf(live, result, schema);
  const contested = others
    .map((owner) => ({
      ...owner,
      fields: select(owner.fields, (path) => difference.changed.has(path) && !mayTake(path)),
    }))
    .filter((owner) => owner.fields.size > 0);
  if (contested.length > 0) throw conflictOver(contested, result);
  return withOwners(result, [
    ...others.map(losing(difference)),
    { entry: previous?.entry ?? entryFor(writer, 'Apply'), fields },
  ]);
}

/** An applier's time moves only when the object does, so that applying the same again writes nothing. */
export function withApplyTime(object: KubeObject, writer: Writer): KubeObject {
  const isWriters = isEntryOf(writer, 'Apply');
  const owners = ownersIn(object.metadata.managedFields);
  return withOwners(
    object,
    owners.map((owner) => (isWriters(owner) ? { ...owner, entry: entryFor(writer, 'Apply') } : owner)),
  );
}
