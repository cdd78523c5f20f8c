import { ignoring } from '@flotilla/base';
import { deleted, watch } from '@flotilla/controller';
import { BUNDLED_DEFINITIONS } from '@flotilla/kinds';
import { builtIn } from '@flotilla/kube/built-in';
import type { Cache, StoreController } from '@flotilla/runtime';
import { create, type Objects } from '@flotilla/store';

const byName = new Map(BUNDLED_DEFINITIONS.map((definition) => [definition.metadata.name, definition]));

/** So that their kinds are served from the first request on. One that is stored is never changed, whoever wrote it. */
export async function installBundledDefinitions(objects: Objects): Promise<void> {
  for (const definition of BUNDLED_DEFINITIONS) {
    await objects.write(create(builtIn.CustomResourceDefinition, definition)).catch(ignoring('AlreadyExists'));
  }
}

/** Installs one again that has been deleted, or that a restored backup lacks. */
export function bundledDefinitionsController(cache: Cache): StoreController {
  const definitions = cache.view(builtIn.CustomResourceDefinition);
  return {
    name: 'bundled-definitions',
    keys: () => [...byName.keys()],
    watches: [
      watch(definitions)
        .when(deleted)
        .when(({ key }) => byName.has(key)),
    ],
    async reconcile(name, { commit }) {
      const bundled = byName.get(name);
      if (bundled && !definitions.get(name)) await commit([create(builtIn.CustomResourceDefinition, bundled)]);
    },
  };
}
