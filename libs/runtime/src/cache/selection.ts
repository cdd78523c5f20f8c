import { deepFreeze } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';

/**
 * What a view needs of a collection. The cache may hold more, for another view in the same process, so this saves memory
 * and is no filter.
 */
export interface CacheSelection<T extends KubeObject = KubeObject> {
  /** Every key, unless given. */
  readonly keys?: (key: string) => boolean;
  /** What all those keys start with. No others are read from the store. */
  readonly prefix?: string;
  /** Keeps a part of each object, with its resourceVersion. All of it, unless given. */
  project?(this: void, object: T): T;
}

const projected = new WeakSet<KubeObject>();

export const isProjected = (object: KubeObject): boolean => projected.has(object);

export const namesOnly: CacheSelection = {
  project: ({ apiVersion, kind, metadata: { namespace, name, uid, resourceVersion } }) => ({
    apiVersion,
    kind,
    metadata: { namespace, name, uid, resourceVersion },
  }),
};

export const keysUnder = (prefix: string): CacheSelection => ({ prefix, keys: (key) => key.startsWith(prefix) });

export const isEverything = ({ keys, project }: CacheSelection): boolean => !keys && !project;

export const selects = (selections: readonly CacheSelection[], key: string): boolean =>
  selections.some(({ keys }) => keys?.(key) ?? true);

/** The projection that serves all who need this key, if they have one in common. */
export function commonProjection(selections: readonly CacheSelection[], key: string): CacheSelection['project'] {
  if (!selections.some(({ project }) => project)) return undefined;
  const [first, ...others] = selections.filter((one) => selects([one], key));
  return others.every(({ project }) => project === first?.project) ? first?.project : undefined;
}

export function projectedBy(project: NonNullable<CacheSelection['project']>, object: KubeObject): KubeObject {
  const part = deepFreeze(project(object));
  projected.add(part);
  return part;
}

export function commonPrefix([first = '', ...others]: readonly string[]): string {
  let prefix = first;
  for (const other of others) while (!other.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix;
}
