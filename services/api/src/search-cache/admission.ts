// Checks a ResourceRegistry against what only the control plane knows.
import type { FieldError } from '@flotilla/base';
import { SERVED_KINDS } from '@flotilla/kinds';
import { ResourceRegistry, selectedKindsOf } from '@flotilla/kinds/resource-registry';
import type { KubeObject, ObjectType } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';
import { invalid, type Kind } from '@flotilla/kube/kind';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { followCatalog, type Ports, replicasOf } from '@flotilla/runtime';

export const SEARCH_DOWN = 'the search service is not running, so nothing is cached';

const isSame = (a: ObjectType) => (b: ObjectType) => a.apiVersion === b.apiVersion && a.kind === b.kind;

/** A kind that it already had may stay, so that a deleted definition does not block other edits. */
function unknownKindsIn(draft: ResourceRegistry, stored: ResourceRegistry | undefined, catalog: Catalog): FieldError[] {
  const { unknown } = selectedKindsOf([draft], catalog);
  return draft.spec.resourceSelectors.flatMap((selector, index) => {
    if (!unknown.some(isSame(selector)) || stored?.spec.resourceSelectors.some(isSame(selector))) return [];
    const written = selector.kind.toLowerCase();
    const near = catalog.served.find(({ kind, plural }) => kind.toLowerCase() === written || plural === written);
    const advice = near ? `did you mean ${near.apiVersion} ${near.kind}?` : 'apply its CustomResourceDefinition first';
    const message = `the control plane does not serve ${selector.apiVersion} ${selector.kind}: ${advice}`;
    return { field: `spec.resourceSelectors[${index}]`, message };
  });
}

export function admitRegistries({ cache, objects, tasks }: Ports<'cache' | 'objects' | 'tasks'>) {
  const catalog = followCatalog(cache, SERVED_KINDS);
  return {
    async check(kind: Kind, draft: KubeObject, stored: KubeObject | undefined): Promise<void> {
      if (kind !== ResourceRegistry) return;
      // Its definition may have come a moment ago, through another replica.
      await cache.sync(tasks.signal);
      const faults = unknownKindsIn(draft as ResourceRegistry, stored as ResourceRegistry | undefined, catalog());
      if (faults.length > 0) throw invalid(kind, draft.metadata.name, faults);
    },
    async warningsFor({ kind, object }: AcceptedWrite): Promise<string[]> {
      const isUnattended = kind === ResourceRegistry && replicasOf('search', await objects.store.leases()).length === 0;
      return isUnattended ? [`${kind.kind} ${object.metadata.name}: ${SEARCH_DOWN}`] : [];
    },
  };
}
