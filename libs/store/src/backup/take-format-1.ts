import { FlotillaError, timestamp } from '@flotilla/base';
import { connect, failing } from '../redis/connection.ts';
import { entriesOfFormat1 } from '../redis/format-1.ts';
import { keyPrefixOf } from '../redis/format.ts';
import type { RedisStoreOptions } from '../redis/redis-store.ts';
import type { WholeEntry } from '../redis/whole-entries.ts';
import type { Backup } from './backup.ts';

const MAX_ATTEMPTS = 5;

/** Nothing unless the store has format 1. It is not upgraded, since the old release may be running on it. */
export async function backupOfFormat1(options: RedisStoreOptions): Promise<Backup | undefined> {
  const [prefix, redis] = [keyPrefixOf(options.prefix), await connect(options)];
  const state = () => redis.hmget(`${prefix}meta`, 'format', 'revision');
  try {
    for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
      const [format, revision] = await state();
      if (format !== '1') return undefined;
      const tables = new Map<string, Map<string, WholeEntry>>();
      for await (const [collection, entries] of entriesOfFormat1(redis, prefix)) {
        const table = tables.get(collection) ?? new Map<string, WholeEntry>();
        for (const entry of entries) tables.set(collection, table.set(entry.key, entry));
      }
      if (String(await state()) !== String([format, revision])) continue;
      const collections = new Map([...tables].map(([name, table]) => [name, [...table.values()]]));
      return { revision: Number(revision), takenAt: timestamp(Date.now()), collections };
    }
    throw new FlotillaError(
      'Conflict',
      'an earlier release is writing to the store: stop it, or run this with its own command',
    );
  } catch (cause) {
    return failing(redis)(cause);
  } finally {
    redis.disconnect();
  }
}
