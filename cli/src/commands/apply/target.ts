import { ignoring } from '@flotilla/base';
import { groupKindOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Api } from '../../client/api.ts';
import type { Manifest } from './manifest.ts';
import type { Target } from './order.ts';

/** Looks up what the order of these objects depends on. `namespace` is that of `-n`. */
export async function targetFor(
  api: Api,
  manifests: readonly Manifest[],
  namespace: string | undefined,
): Promise<Target> {
  const newNamespaces = new Set<string>();
  for (const { object } of manifests) {
    if (groupKindOf(object) !== groupKindOf(builtIn.Namespace)) continue;
    const { name } = object.metadata;
    // A refusal is reported when the Namespace is sent, with its file and line.
    const isNew = await api
      .get(builtIn.Namespace, { name })
      .then((found) => !found, ignoring('Forbidden', 'BadRequest'));
    if (isNew) newNamespaces.add(name);
  }
  return { defaultNamespace: namespace ?? api.namespace, newNamespaces };
}
