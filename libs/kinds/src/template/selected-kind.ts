import type { Catalog } from '@flotilla/kube/built-in';
import { isTemplateKind } from '@flotilla/kube/kind';
import type { ResourceSelector } from './selector.ts';

/** Why a selector can select nothing whatever, if its kind is the cause. */
export function faultOfKind({ apiVersion, kind, namespace }: ResourceSelector, catalog: Catalog): string | undefined {
  const served = catalog.served.filter((one) => one.kind.toLowerCase() === kind.toLowerCase());
  const named = served.find((one) => one.apiVersion === apiVersion && one.kind === kind);
  if (!named) {
    const near = served.map((one) => `${one.apiVersion} ${one.kind}`).join(', ');
    return `${apiVersion} ${kind} is not served${near && `, but ${near} is`}`;
  }
  if (!isTemplateKind(named)) return `${kind} is never propagated`;
  return namespace && !named.namespaced ? `${kind} is not served in namespaces` : undefined;
}
