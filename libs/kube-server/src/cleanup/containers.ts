// A deleted Namespace or CustomResourceDefinition stays until what it contains has gone.
import { watch } from '@flotilla/controller';
import { groupKindOf, isTerminating, type KubeObject, withoutFinalizer } from '@flotilla/kube';
import {
  builtIn,
  type Definition,
  DEFINITION_FINALIZER,
  isSuperseded,
  kindsDefinedBy,
  NAMESPACE_FINALIZER,
} from '@flotilla/kube/built-in';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import type { Cache, DynamicView, StoreController } from '@flotilla/runtime';
import { put, remove } from '@flotilla/store';

const MAX_DELETIONS_PER_COMMIT = 100;

interface Container<T extends KubeObject> {
  readonly kind: Kind<T>;
  readonly finalizer: string;
  contentsOf(container: T): KubeObject[];
  /** While one such object is inside, nothing is deleted: it may need its policy and its binding. */
  readonly isProtected: (object: KubeObject) => boolean;
  /** Whether something else must happen before it goes, once it is empty. */
  isNeeded?(container: T): boolean;
  /** The names of the containers that may be waiting for this object. */
  waitingFor(object: KubeObject): (string | undefined)[];
}

function emptyWhenDeleted<T extends KubeObject>(
  cache: Cache,
  allObjects: DynamicView,
  spec: Container<T>,
): StoreController {
  const containers = cache.view(spec.kind);
  const terminating = containers.index((container) => (isTerminating(container) ? [container.metadata.name] : []));
  return {
    name: `${spec.kind.plural}-cleanup`,
    for: watch(containers),
    watches: [
      watch(allObjects.all).to(({ object, before }) =>
        spec.waitingFor(before ?? object).filter((name) => name && terminating.has(name)),
      ),
    ],
    async reconcile(name, { commit }) {
      const container = containers.get(name);
      if (!container || !isTerminating(container)) return;
      const contents = spec.contentsOf(container);
      if (contents.some((object) => spec.isProtected(object) && !isTerminating(object))) return;
      const next = contents.filter((object) => !isTerminating(object)).slice(0, MAX_DELETIONS_PER_COMMIT);
      if (contents.length > 0) await commit(next.map((object) => remove(allObjects.kindOf(object) as Kind, object)));
      else if (!spec.isNeeded?.(container)) {
        await commit([put(spec.kind, container, withoutFinalizer(container, spec.finalizer))]);
      }
    },
  };
}

export function containerControllers(
  cache: Cache,
  allObjects: DynamicView,
  ownKinds: readonly Kind[],
  isProtected: (object: KubeObject) => boolean,
): StoreController[] {
  const byNamespace = allObjects.all.indexBySpec(({ metadata }) => [metadata.namespace]);
  const ofNamespaces = emptyWhenDeleted(cache, allObjects, {
    kind: builtIn.Namespace,
    finalizer: NAMESPACE_FINALIZER,
    isProtected,
    contentsOf: ({ metadata }) => byNamespace.get(metadata.name).filter((object) => allObjects.kindOf(object)),
    waitingFor: ({ metadata }) => [metadata.namespace],
  });

  const byOwnerKind = allObjects.all.indexBySpec(({ metadata }) => metadata.ownerReferences?.map(groupKindOf) ?? []);
  const kindsOf = (definition: Definition) =>
    isSuperseded(definition, ownKinds) ? [] : kindsDefinedBy(definition).map(({ kind }) => kind);
  const ofDefinitions = emptyWhenDeleted(cache, allObjects, {
    kind: builtIn.CustomResourceDefinition,
    finalizer: DEFINITION_FINALIZER,
    isProtected,
    contentsOf: (definition) => cache.view(...kindsOf(definition)).values(),
    // Once the kind is unknown, nobody can tell that the owner of a leftover dependent has gone.
    isNeeded: (definition) =>
      kindsOf(definition).some((kind) => byOwnerKind.get(groupKindOf(kind)).some((one) => !isTerminating(one))),
    waitingFor: (object) =>
      [object, ...(object.metadata.ownerReferences ?? [])]
        .map((type) => allObjects.kindOf(type))
        .map((kind) => kind?.storedAs && collectionOf(kind)),
  });
  return [ofNamespaces, ofDefinitions];
}
