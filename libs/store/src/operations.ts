import type { KubeObject, ObjectName } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';

/** One part of a transaction. Each holds only if the object is still as it was read. */
export type Operation<T extends KubeObject = KubeObject> = { readonly kind: Kind<T> } & (
  | { readonly type: 'create'; readonly draft: T }
  | { readonly type: 'update'; readonly stored: T; readonly draft: T }
  | { readonly type: 'remove'; readonly stored: T; readonly finalizers: readonly string[] }
  | {
      readonly type: 'require';
      readonly name: ObjectName;
      readonly stored: T | undefined;
      readonly ignoresStatus?: boolean;
    }
);

export const create = <T extends KubeObject>(kind: Kind<T>, draft: T): Operation<T> => ({
  type: 'create',
  kind,
  draft,
});

export const put = <T extends KubeObject>(kind: Kind<T>, stored: T | undefined, draft: T): Operation<T> =>
  stored ? { type: 'update', kind, stored, draft } : create(kind, draft);

/** Deletes the object, or begins to if it has finalizers or is given some. */
export const remove = <T extends KubeObject>(kind: Kind<T>, stored: T, ...finalizers: string[]): Operation<T> => ({
  type: 'remove',
  kind,
  stored,
  finalizers,
});

export const unchanged = (kind: Kind, stored: KubeObject): Operation => ({
  type: 'require',
  kind,
  name: stored.metadata,
  stored,
});

/** The same, but for its status. */
export const specUnchanged = (kind: Kind, stored: KubeObject): Operation => ({
  type: 'require',
  kind,
  name: stored.metadata,
  stored,
  ignoresStatus: true,
});

export const absent = (kind: Kind, name: ObjectName): Operation => ({ type: 'require', kind, name, stored: undefined });
