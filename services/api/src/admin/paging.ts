import { FlotillaError } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { type TProperties, type TSchema, Type } from '@sinclair/typebox';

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

/** In order. It never sorts more than twice as many as it returns, however long the list. */
function firstAfter<T>(after: string, count: number, all: readonly T[], keyOf: (one: T) => string) {
  const first: { one: T; key: string }[] = [];
  let bound: string | undefined;
  function trim() {
    first.sort((a, b) => compareText(a.key, b.key)).splice(count);
    bound = first[count - 1]?.key;
  }
  for (const one of all) {
    const key = keyOf(one);
    if (key <= after || (bound !== undefined && key >= bound)) continue;
    if (first.push({ one, key }) === 2 * count) trim();
  }
  trim();
  return first;
}

/** Pages go by key, so an object that exists throughout is on exactly one of them, whatever else changes. */
export function pageOf<T, Item>(
  matching: readonly T[],
  keyOf: (one: T) => string,
  describe: (one: T) => Item,
  { limit = DEFAULT_LIMIT, continue: token }: { limit?: number; continue?: string },
) {
  const after = token ? keyInToken(token) : '';
  const rest = firstAfter(after, limit + 1, matching, keyOf);
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return {
    items: rest.slice(0, limit).map(({ one }) => describe(one)),
    total: matching.length,
    continue: last && Buffer.from(`after ${last.key}`).toString('base64url'),
  };
}
