// Reads a store of format 1, in which data:<collection> maps each key to "<revision>:<whole entry>".
import type { Redis } from 'ioredis';
import { keysUnder } from './connection.ts';
import type { WholeEntry } from './whole-entries.ts';

/** An object may have 4 MiB. */
const SCAN_COUNT = 50;

export function entryIn(key: string, stored: string | null | undefined): WholeEntry | undefined {
  const [start, revision] = /^(\d+):/.exec(stored ?? '') ?? [];
  return stored && start ? { key, revision: Number(revision), value: stored.slice(start.length) } : undefined;
}

/** A few at a time, and some perhaps twice. Entries that have been upgraded are left out. */
export async function* entriesOfFormat1(
  redis: Redis,
  prefix: string,
): AsyncIterable<[collection: string, entries: WholeEntry[]]> {
  const data = `${prefix}data:`;
  for (const name of await keysUnder(redis, data)) {
    for await (const flat of redis.hscanStream(name, { count: SCAN_COUNT }) as AsyncIterable<string[]>) {
      const entries = flat.flatMap((key, index) => (index % 2 === 0 && entryIn(key, flat[index + 1])) || []);
      yield [name.slice(data.length), entries];
    }
  }
}
