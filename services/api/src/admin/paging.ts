import { FlotillaError } from '@flotilla/base';
import { type TProperties, type TSchema, Type } from '@sinclair/typebox';
import { firstBy } from './first-by.ts';

const DEFAULT_LIMIT = 100;

/** The query of a paged route. A parameter that is not listed is refused, so that a typo does not pass for a filter. */
export const pagedQuery = <Filters extends TProperties>(filters: Filters) =>
  Type.Partial(
    Type.Object({
      ...filters,
      limit: Type.Integer({ minimum: 1, maximum: 1000, default: DEFAULT_LIMIT }),
      continue: Type.String({ description: 'From the page before' }),
    }),
    { additionalProperties: false },
  );

export const pageSchema = <Item extends TSchema>(item: Item) =>
  Type.Object({
    items: Type.Array(item),
    total: Type.Integer({ description: 'How many match the filters, on all pages' }),
    continue: Type.Optional(Type.String({ description: 'Absent on the last page' })),
  });

function keyInToken(token: string): string {
  const [, key] = /^after (.+)$/s.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (!key) throw new FlotillaError('BadRequest', 'continue: this is not a token from an earlier page');
  return key;
}

/** Pages go by key, so an object that exists throughout is on exactly one of them, whatever else changes. */
export function pageOf<T, Item>(
  matching: readonly T[],
  keyOf: (one: T) => string,
  describe: (one: T) => Item,
  { limit = DEFAULT_LIMIT, continue: token }: { limit?: number; continue?: string },
) {
  const after = token ? keyInToken(token) : '';
  const rest = firstBy(keyOf, limit + 1, matching, after);
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return {
    items: rest.slice(0, limit).map((one) => describe(one)),
    total: matching.length,
    continue: last === undefined ? undefined : Buffer.from(`after ${keyOf(last)}`).toString('base64url'),
  };
}
