// A plan by someone who has rights in only some namespaces.
import { FlotillaError } from '@flotilla/base';
import { isNamespace } from '@flotilla/kinds/template';
import { type KubeObject, referenceTo } from '@flotilla/kube';
import { describeObject } from '../../terminal/output.ts';
import type { Manifest } from '../apply/manifest.ts';

export const namespacesOf = (manifests: readonly Manifest[], otherwise: string): string[] => [
  ...new Set(
    manifests.map(({ object }) =>
      isNamespace(object) ? object.metadata.name : (object.metadata.namespace ?? otherwise),
    ),
  ),
];

/** What an object of cluster scope does to other namespaces could not be shown. */
export function checkIsNamespaced(applied: readonly KubeObject[]): void {
  const wide = applied.find((object) => !object.metadata.namespace && !isNamespace(object));
  if (!wide) return;
  const what = describeObject(referenceTo(wide));
  throw new FlotillaError('Forbidden', `${what} is of cluster scope, and you may plan only in your namespaces`);
}
