// One page from those of several replicas, each of which has some of the clusters.
import type { CacheState } from '@flotilla/assess';
import { compareText } from '@flotilla/base/json';
import type { wire } from '@flotilla/rpc';
import type { Gap, GapReason } from '../members/fan-out.ts';
import type { Position } from './query.ts';

export interface Page {
  /** As JSON. */
  readonly objects: readonly Buffer[];
  /** Where the next page begins, if there is one. */
  readonly next?: Position;
  readonly gaps: readonly Gap[];
  /** The clusters that are in the answer, and may have changed unseen. */
  readonly stale: readonly string[];
}

const GAP_REASONS: Readonly<Record<CacheState, GapReason | undefined>> = {
  Synced: undefined,
  Stale: undefined,
  Syncing: 'not_synced',
  OverLimit: 'over_limit',
  Forbidden: 'forbidden',
  Failed: 'error',
};

const positionOf = (item?: wire.SearchItem): Position => ({ cluster: '', namespace: '', name: '', ...item?.position });

const compare = (a: Position, b: Position) =>
  compareText(a.cluster, b.cluster) || compareText(a.namespace, b.namespace) || compareText(a.name, b.name);

/** A reply is missing for each replica that did not answer. */
export function mergePages(
  clusters: readonly string[],
  replies: readonly (wire.SearchListResponse | undefined)[],
  limit: number,
): Page {
  const answered = replies.filter((reply) => reply !== undefined);
  // While a cluster moves between replicas, both may have it.
  const holders = new Map<string, { reply: wire.SearchListResponse; state: CacheState }>();
  for (const reply of answered) {
    for (const { cluster = '', state } of reply.caches ?? []) {
      if (GAP_REASONS[holders.get(cluster)?.state ?? 'Syncing']) {
        holders.set(cluster, { reply, state: state as CacheState });
      }
    }
  }
  // Beyond the end of a page that has more, that replica's objects would be missing.
  const [horizon] = answered
    .filter(({ more }) => more)
    .map(({ items }) => positionOf(items?.at(-1)))
    .sort(compare);
  const complete = answered
    .flatMap((reply) => reply.items?.filter((item) => holders.get(positionOf(item).cluster)?.reply === reply) ?? [])
    .map((item) => ({ position: positionOf(item), object: item.object ?? Buffer.alloc(0) }))
    .filter(({ position }) => !horizon || compare(position, horizon) <= 0)
    .sort((a, b) => compare(a.position, b.position));

  const unheld = replies.length > 0 && answered.length === replies.length ? 'not_synced' : 'search_down';
  return {
    objects: complete.slice(0, limit).map(({ object }) => object),
    next: complete.length > limit ? complete[limit - 1]?.position : horizon,
    gaps: clusters.flatMap((cluster) => {
      const holder = holders.get(cluster);
      const reason = holder ? GAP_REASONS[holder.state] : unheld;
      return reason ? { cluster, reason } : [];
    }),
    stale: clusters.filter((cluster) => holders.get(cluster)?.state === 'Stale'),
  };
}
