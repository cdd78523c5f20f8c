import { groupKindOf, type KubeObject, parseIdentity } from '@flotilla/kube';
import { builtIn, Catalog, type Definition } from '@flotilla/kube/built-in';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import type { Cache } from './cache.ts';
import type { CacheSelection } from './selection.ts';
import type { Table } from './table.ts';
import { View } from './view.ts';

/** A process has many views of the same fixed kinds, and they all start with no definitions. */
const plainCatalogs = new WeakMap<readonly Kind[], Catalog>();

function catalogOf(fixed: readonly Kind[], definitions: readonly Definition[]): Catalog {
  if (definitions.length > 0) return new Catalog(fixed, definitions);
  const catalog = plainCatalogs.get(fixed) ?? new Catalog(fixed);
  plainCatalogs.set(fixed, catalog);
  return catalog;
}

/** The fixed kinds and those of the CustomResourceDefinitions in the cache, as they are at each call. */
export function followCatalog(
  cache: Cache,
  fixed: readonly Kind[],
  onChange?: (catalog: Catalog) => void,
): () => Catalog {
  const definitions = cache.view(builtIn.CustomResourceDefinition);
  let catalog = catalogOf(fixed, definitions.values());
  onChange?.(catalog);
  definitions.subscribe(() => {
    catalog = catalogOf(fixed, definitions.values());
    onChange?.(catalog);
  });
  return () => catalog;
}

/** The objects of every kind that passes a test, including kinds that are defined later. */
export class DynamicView {
  readonly catalog: () => Catalog;
  readonly all: Omit<View<KubeObject>, 'get' | 'keys'> = new View([], 'any kind');
  readonly #tables = new Map<string, Table>();

  constructor(
    cache: Cache,
    fixed: readonly Kind[],
    private readonly isWanted: (kind: Kind) => boolean = () => true,
    selection?: CacheSelection,
  ) {
    this.catalog = followCatalog(cache, fixed, ({ stored }) => {
      for (const kind of stored.filter(isWanted)) {
        const table = this.#tables.get(collectionOf(kind)) ?? cache.table(kind, selection);
        this.#tables.set(collectionOf(kind), table);
        this.all.include(table);
      }
    });
  }

  kindOf(type: Pick<KubeObject, 'apiVersion' | 'kind'>): Kind | undefined {
    return this.#wanted(groupKindOf(type));
  }

  find(identity: string): { kind: Kind; object: KubeObject } | undefined {
    const { groupKind, key } = parseIdentity(identity);
    const kind = this.#wanted(groupKind);
    const object = kind && this.#tables.get(collectionOf(kind))?.get(key);
    return kind && object && { kind: this.catalog().versionFor(kind, object), object };
  }

  /** Unlike `find`, it takes a kind that is still being read to have nothing, and so is no ground for deleting. */
  has(identity: string): boolean {
    const { groupKind, key } = parseIdentity(identity);
    const kind = this.#wanted(groupKind);
    return kind !== undefined && this.#tables.get(collectionOf(kind))?.objects.has(key) === true;
  }

  #wanted(groupKind: string): Kind | undefined {
    const kind = this.catalog().byGroupKind(groupKind);
    return kind && this.isWanted(kind) ? kind : undefined;
  }
}
