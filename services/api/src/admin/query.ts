import type { Static, TSchema } from '@sinclair/typebox';
import type { Replica } from '@flotilla/runtime';
import type { Records } from './records.ts';

export interface Sources extends Records {
  readonly replicasOf: (service: string) => Promise<Replica[]>;
}

/** One route. Its two schemas check the request, shape the reply, and make the OpenAPI document. */
export interface AdminQuery<Query extends TSchema = TSchema, Reply extends TSchema = TSchema> {
  readonly path: string;
  readonly summary: string;
  readonly query: Query;
  readonly reply: Reply;
  answer(query: Static<Query>, sources: Sources): Static<Reply> | Promise<Static<Reply>>;
}

export const adminQuery = <Query extends TSchema, Reply extends TSchema>(
  query: AdminQuery<Query, Reply>,
): AdminQuery<Query, Reply> => query;

/** A filter that was not given lets everything through. */
export const passes = <T>(wanted: T | undefined, actual: T | undefined): boolean =>
  wanted === undefined || wanted === actual;
