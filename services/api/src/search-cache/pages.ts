import { FlotillaError } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { typeOf } from '@flotilla/kube/kind';
import { ListCached } from '@flotilla/rpc';
import { mergePages, type Page } from './merge.ts';
import type { CacheQuery, Position } from './query.ts';
import type { AskSearch } from './replicas.ts';
import type { CacheScope } from './scopes.ts';

/** A longer answer is fetched and sent in parts, so that its size does not matter to memory. */
const PAGE_LENGTH = 1000;

/** What the caller may read of these clusters now. */
export type Recheck = (clusters: ReadonlySet<string>) => Promise<readonly CacheScope[]>;

/** The first page says which clusters the answer lacks. `all` begins with it, and fails if another is lost later. */
export async function readPages(
  ask: AskSearch,
  query: CacheQuery,
  asked: readonly CacheScope[],
  recheck: Recheck,
  signal: AbortSignal,
) {
  const { kind, labelSelector, fieldSelector } = query;

  async function read(scopes: CacheScope[], after: Position | undefined, wanted: number): Promise<Page> {
    const limit = Math.min(wanted, PAGE_LENGTH);
    const request = { ...typeOf(kind), scopes, labelSelector, fieldSelector, after, limit };
    const replies = scopes.length > 0 ? await ask(ListCached, request, signal) : [];
    return mergePages(
      scopes.map(({ cluster }) => cluster),
      replies,
      limit,
    );
  }

  const first = await read([...asked], query.after, query.limit);
  const missing = new Set(first.gaps.map(({ cluster }) => cluster));

  async function* all(): AsyncIterable<Page> {
    for (let [page, wanted] = [first, query.limit]; ;) {
      yield page;
      const { next, objects } = page;
      wanted -= objects.length;
      if (!next || wanted === 0) return;
      const remaining = asked.filter(({ cluster }) => cluster >= next.cluster && !missing.has(cluster));
      // The caller sets the pace, so an answer can outlast the rights that it began with.
      if (!jsonEqual(await recheck(new Set(remaining.map(({ cluster }) => cluster))), remaining)) {
        throw new FlotillaError('ServiceUnavailable', 'what the caller may read has changed during the answer');
      }
      page = await read(remaining, next, wanted);
      const [lost] = page.gaps;
      if (lost) {
        throw new FlotillaError('ServiceUnavailable', `cluster "${lost.cluster}" left the cache during the answer`);
      }
    }
  }
  return { first, all: all() };
}
