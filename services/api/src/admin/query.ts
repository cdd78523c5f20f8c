import { type Action, actionOn } from '@flotilla/auth';
import { stringAt } from '@flotilla/base/json';
import type { Kind } from '@flotilla/kube/kind';
import type { Static, TSchema } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';

/** One route. Its two schemas check the request, shape the reply, and make the OpenAPI document. */
export interface AdminQuery<Query extends TSchema = TSchema, Reply extends TSchema = TSchema> {
  readonly path: string;
  readonly summary: string;
  readonly query: Query;
  readonly reply: Reply;
  /** What a caller must be allowed to list, to get this answer. It is asked before the query has been checked. */
  needs(query: unknown): readonly Action[];
  /** It answers also while the store is down. */
  readonly worksWithoutStore?: boolean;
  answer(query: Static<Query>, context: QueryContext): Static<Reply> | Promise<Static<Reply>>;
}

export const adminQuery = <Query extends TSchema, Reply extends TSchema>(
  query: AdminQuery<Query, Reply>,
): AdminQuery<Query, Reply> => query;

export type ReplyOf<Query extends AdminQuery> = Static<Query['reply']>;

/** Of these kinds, those that a query's `namespace` leaves. An empty one means the cluster-scoped ones. */
export const listing =
  (...kinds: readonly Kind[]) =>
  (query: unknown): Action[] => {
    const namespace = stringAt(query, 'namespace');
    const asked = kinds.filter(({ namespaced }) => namespace === undefined || namespaced === (namespace !== ''));
    return asked.map((kind) => actionOn('list', kind, { namespace }));
  };

/** A filter that was not given lets everything through. */
export const passes = <T>(wanted: T | undefined, actual: T | undefined): boolean =>
  wanted === undefined || wanted === actual;
