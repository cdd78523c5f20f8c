import { ignoring } from '@flotilla/base';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { create, type Objects } from '@flotilla/store';

/** Creates those of the namespaces that do not exist. */
export async function ensureNamespaces(objects: Objects, names: readonly string[]): Promise<void> {
  for (const name of names) {
    await objects.write(create(builtIn.Namespace, newNamespace(name))).catch(ignoring('AlreadyExists'));
  }
}
