import { hasCode, Scope, timestamp } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Batch, Entry } from '../contract.ts';
import { unopened } from '../redis/envelope.ts';
import { RedisStore, type RedisStoreOptions } from '../redis/redis-store.ts';
import { asWhole } from '../redis/whole-entries.ts';
import type { Backup } from './backup.ts';
import { backupOfFormat1 } from './take-format-1.ts';

const MAX_ATTEMPTS = 5;

/**
 * Lists one collection after another while following them all, and brings each up to where the last list ended. Listing
 * all at the first revision would fail on a busy store, whose log is trimmed sooner than that takes.
 */
async function read(store: RedisStore, names: readonly string[], from: number) {
  const scope = new Scope();
  const batches: Batch[] = [];
  const tables = new Map<string, Map<string, Entry>>();

  async function follow(): Promise<void> {
    for await (const batch of store.follow(names, from, scope.signal)) batches.push(batch);
  }
  async function list(): Promise<void> {
    for (const name of names) {
      tables.set(name, new Map((await store.list(name)).entries.map((entry) => [entry.key, entry])));
    }
  }
  await Promise.race([follow(), list()]).finally(scope.end);

  const end = await store.revision();
  const log = [...batches];
  const reached = () => log.at(-1)?.revision ?? from;
  while (reached() < end) {
    // Only a follower's first batch is read at once. It would wait for a later one as long as Redis is down.
    for await (const batch of store.follow(names, reached(), scope.signal)) {
      log.push(batch);
      break;
    }
  }
  // A change that a list had already seen does no harm, since each key ends with its last.
  for (const { collection, key, after } of log.flatMap(({ changes }) => changes)) {
    if (after) tables.get(collection)?.set(key, after);
    else tables.get(collection)?.delete(key);
  }
  const collections = new Map([...tables].map(([name, table]) => [name, [...table.values()].map(asWhole)]));
  return { revision: reached(), collections };
}

/** It holds no writer up. */
export async function takeBackup(options: RedisStoreOptions): Promise<Backup> {
  const ofFormat1 = await backupOfFormat1(options);
  if (ofFormat1) return ofFormat1;
  const store = await RedisStore.open({ ...options, envelope: unopened });
  try {
    for (let attempts = 1; ; attempts++) {
      try {
        const [from, names] = [await store.revision(), await store.collections()];
        const contents = await read(store, names, from);
        // Or else the first object of some kind has come meanwhile, and was not followed.
        if (jsonEqual(names, await store.collections())) return { ...contents, takenAt: timestamp(Date.now()) };
      } catch (error) {
        if (attempts >= MAX_ATTEMPTS || !hasCode(error, 'Expired')) throw error;
      }
    }
  } finally {
    await store.close();
  }
}
