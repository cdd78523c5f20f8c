// A view is a kind whose objects are stored as another's. The verbs work on it as on any kind, over ports that convert.
import { filterKeys, type JsonObject, objectAt, withValueAt } from '@flotilla/base/json';
import { type KubeObject, type ObjectName, withMetadata } from '@flotilla/kube';
import { admit, type Kind } from '@flotilla/kube/kind';
import { type CommitOptions, create, Objects, type Operation, put } from '@flotilla/store';
import type { ResourceRequest } from './request.ts';

type View = NonNullable<Kind['view']>;

/** The kind in whose collection the objects are. */
export const storedKindOf = (kind: Kind): Kind => kind.view?.of ?? kind;

function withFieldMoved(tree: JsonObject, from: string, to: string): JsonObject {
  const stepsOf = (path: string) => path.split('.').map((name) => `f:${name}`);
  const steps = stepsOf(from);
  const owned = objectAt(tree, ...steps);
  if (!owned) return tree;
  const parent = steps.slice(0, -1);
  const rest = filterKeys(objectAt(tree, ...parent), (step) => step !== steps.at(-1));
  return withValueAt(parent.length > 0 ? withValueAt(tree, parent, rest) : rest, stepsOf(to), owned);
}

/** Owners are converted with the object, so that writers in different versions still meet over one field. */
function inApiVersion(object: KubeObject, apiVersion: string, renames: View['renames']): KubeObject {
  const managedFields = object.metadata.managedFields?.map((entry) =>
    entry.fieldsV1
      ? {
          ...entry,
          apiVersion,
          fieldsV1: renames.reduce<JsonObject>(
            (tree, [from, to]) => withFieldMoved(tree, from, to),
            objectAt(entry.fieldsV1) ?? {},
          ),
        }
      : entry,
  );
  return withMetadata({ ...object, apiVersion }, { managedFields });
}

export function shownAs({ apiVersion, view }: Kind, stored: KubeObject): KubeObject {
  if (!view || stored.apiVersion === apiVersion) return stored;
  const renames = view.renames.map(([shown, kept]) => [kept, shown] as const);
  return inApiVersion(view.show(stored), apiVersion, renames);
}

class ViewedObjects extends Objects {
  /** For each object that has been shown, the one that is stored. */
  readonly #originals = new WeakMap<KubeObject, KubeObject>();

  constructor(
    private readonly objects: Objects,
    private readonly kind: Kind,
    private readonly view: View,
  ) {
    super(objects.store, objects.environment);
  }

  originalOf(shown: KubeObject): KubeObject {
    return this.#originals.get(shown) ?? this.toStore(shown, undefined);
  }

  toStore(draft: KubeObject, replaced: KubeObject | undefined): KubeObject {
    const { of, renames, store } = this.view;
    const original = replaced && this.originalOf(replaced);
    if (original && draft === replaced) return original;
    return admit(of, inApiVersion(store(draft, original), of.apiVersion, renames)).object;
  }

  override async get<T extends KubeObject>(kind: Kind<T>, name: ObjectName): Promise<T | undefined> {
    if (kind !== this.kind) return this.objects.get(kind, name);
    const stored = await this.objects.get(this.view.of, name);
    if (!stored) return undefined;
    const shown = shownAs(kind, stored);
    this.#originals.set(shown, stored);
    return shown as T;
  }

  override async write<T extends KubeObject>(
    operation: Operation<T>,
    conditions?: readonly Operation[],
    options?: CommitOptions,
  ): Promise<T> {
    if (operation.kind !== this.kind) return this.objects.write(operation, conditions, options);
    return shownAs(this.kind, await this.objects.write(this.#converted(operation), conditions, options)) as T;
  }

  #converted(operation: Operation): Operation {
    const { of } = this.view;
    if (operation.type === 'create') return create(of, this.toStore(operation.draft, undefined));
    if (operation.type === 'require') return { ...operation, kind: of };
    const stored = this.originalOf(operation.stored);
    return operation.type === 'update'
      ? put(of, stored, this.toStore(operation.draft, operation.stored))
      : { ...operation, kind: of, stored };
  }
}

/** The store and `admitWrite` see only the stored kind. The other hooks are given the view. */
export function throughView(request: ResourceRequest): ResourceRequest {
  const { kind, ports, customization } = request;
  const { view } = kind;
  if (!view) return request;
  const objects = new ViewedObjects(ports.objects, kind, view);
  return {
    ...request,
    ports: Object.create(ports, { objects: { value: objects } }) as typeof ports,
    customization: {
      ...customization,
      async admitWrite(_kind, draft, stored, ...rest) {
        const converted = objects.toStore(draft, stored);
        const original = stored && objects.originalOf(stored);
        const admitted = (await customization.admitWrite?.(view.of, converted, original, ...rest)) ?? converted;
        return admitted === converted ? draft : shownAs(kind, admitted);
      },
    },
  };
}
