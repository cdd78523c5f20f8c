import { FlotillaError } from '@flotilla/base';
import { groupKindOf, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn, Catalog, type Definition } from '@flotilla/kube/built-in';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import { ABSENT, type Step, type Store } from '@flotilla/store';

/** Stores objects as they are. Creating them would give them new uids, generations and field owners. */
export async function preload(store: Store, kinds: readonly Kind[], objects: readonly KubeObject[]): Promise<void> {
  const definitions = objects.filter(({ kind }) => kind === builtIn.CustomResourceDefinition.kind);
  const catalog = new Catalog(kinds, definitions as Definition[]);
  const steps = objects.map((object): Step => {
    const kind = catalog.byGroupKind(groupKindOf(object));
    if (!kind) throw new FlotillaError('BadRequest', `a simulated member does not serve ${groupKindOf(object)}`);
    const [collection, key] = [collectionOf(kind), keyOf(object.metadata)];
    return { action: 'put', collection, key, expected: ABSENT, value: object };
  });
  await store.commit(steps);
}
