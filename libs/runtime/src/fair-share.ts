import type { Lease } from '@flotilla/store';

/**
 * The partitions that one replica should ask for: it keeps what it has, up to its share, and takes only what is free.
 * Shares differ by one at most. The larger ones go to whoever has them, so that a newcomer does not unseat a leader.
 */
export function fairShare(
  partitions: readonly string[],
  live: readonly Lease[],
  self: string,
  replicas: number,
): string[] {
  const holders = partitions.map((partition) => live.find(({ name }) => name === partition)?.holder.id);
  const heldBy = (id: string | undefined) => partitions.filter((_, index) => holders[index] === id);
  const least = Math.floor(partitions.length / Math.max(replicas, 1));
  const largerShares = partitions.length % Math.max(replicas, 1);

  const hasMore = (id: string) => heldBy(id).length > least;
  const ahead = [...new Set(holders)].filter((id) => id !== undefined && hasMore(id) && (id < self || !hasMore(self)));
  return [...heldBy(self), ...heldBy(undefined)].slice(0, least + Number(ahead.length < largerShares));
}
