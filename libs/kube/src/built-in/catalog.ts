import { compareText } from '@flotilla/base/json';
import { collectionOf, type Kind } from '../kind/kind.ts';
import { aliasesOf, parseWrittenKind } from '../kind/written-kind.ts';
import { groupKindOf } from '../object.ts';
import { type Definition, groupKindDefinedBy, kindsDefinedBy } from './definition.ts';
import { VIEWS } from './kinds.ts';

/** Of two definitions of one kind, which only a race can store, the older counts. */
function withoutRivals(definitions: readonly Definition[]): Definition[] {
  const newestFirst = definitions.toSorted(
    ({ metadata: a }, { metadata: b }) =>
      compareText(b.creationTimestamp ?? '', a.creationTimestamp ?? '') || compareText(b.name, a.name),
  );
  return [...new Map(newestFirst.map((one) => [groupKindDefinedBy(one), one])).values()].reverse();
}

/** It was stored before the server had this kind of its own, and now has no say over the kind or its objects. */
export const isSuperseded = (definition: Definition, builtIn: readonly Kind[]): boolean =>
  builtIn.some(
    (kind) =>
      !kind.yieldsToDefinition &&
      (collectionOf(kind) === definition.metadata.name || groupKindOf(kind) === groupKindDefinedBy(definition)),
  );

function versionsOf(definition: Definition): ReturnType<typeof kindsDefinedBy> {
  const versions = kindsDefinedBy(definition);
  const versionSchemas = Object.fromEntries(versions.map(({ kind }) => [kind.apiVersion, kind.schema]));
  return versions.map((one) => ({ ...one, kind: { ...one.kind, versionSchemas } }));
}

/** The kinds that a server knows at one moment. */
export class Catalog {
  /** Every version that clients may ask for. */
  readonly served: readonly Kind[];
  /** Every kind once, in the version that it is stored in. */
  readonly stored: readonly Kind[];
  readonly #byResource: ReadonlyMap<string, Kind>;
  readonly #byGroupKind: ReadonlyMap<string, Kind>;

  readonly #apiVersions = new Map<string, string[]>();

  constructor(builtIn: readonly Kind[], definitions: readonly Definition[] = []) {
    const defined = withoutRivals(definitions.filter((one) => !isSuperseded(one, builtIn))).flatMap(versionsOf);
    const isDefined = (kind: Kind) => defined.some((one) => collectionOf(one.kind) === collectionOf(kind));
    const fixed = builtIn.filter((kind) => !kind.yieldsToDefinition || !isDefined(kind));
    const views = VIEWS.filter(({ view }) => view && fixed.includes(view.of));
    this.served = [...fixed, ...views, ...defined.filter(({ served }) => served).map(({ kind }) => kind)];
    this.stored = [...fixed, ...defined.map(({ kind }) => kind).filter((kind) => kind.apiVersion === kind.storedAs)];
    this.#byResource = new Map(this.served.map((kind) => [`${kind.apiVersion}/${kind.plural}`, kind]));
    this.#byGroupKind = new Map(this.stored.map((kind) => [groupKindOf(kind), kind]));
    for (const kind of this.served) {
      this.#apiVersions.set(groupKindOf(kind), [...this.apiVersionsOf(kind), kind.apiVersion]);
    }
  }

  byResource(apiVersion: string, plural: string): Kind | undefined {
    return this.#byResource.get(`${apiVersion}/${plural}`);
  }

  /** The versions in which a kind is served. */
  apiVersionsOf(type: Pick<Kind, 'apiVersion' | 'kind'>): readonly string[] {
    return this.#apiVersions.get(groupKindOf(type)) ?? [];
  }

  /** The version of `stored` whose schema describes this object of it. */
  versionFor(stored: Kind, { apiVersion }: Pick<Kind, 'apiVersion'>): Kind {
    return (stored.keepsWrittenVersion && this.byResource(apiVersion, stored.plural)) || stored;
  }

  /** By any name that kubectl takes. */
  named(written: string): Kind[] {
    const { alias, admits } = parseWrittenKind(written);
    return this.stored.filter(
      (kind) => aliasesOf(kind).includes(alias) && [kind.apiVersion, ...this.apiVersionsOf(kind)].some(admits),
    );
  }

  byGroupKind(groupKind: string): Kind | undefined {
    return this.#byGroupKind.get(groupKind);
  }
}
