import { randomUUID } from 'node:crypto';
import { FlotillaError } from '@flotilla/base';
import { connect, failing, keysUnder } from '../redis/connection.ts';
import { MARKER } from '../redis/encryption.ts';
import { unopened } from '../redis/envelope.ts';
import { FORMAT, keyPrefixOf, RESTORING } from '../redis/format.ts';
import script from '../redis/lua/restore.lua?raw';
import { RedisStore, type RedisStoreOptions } from '../redis/redis-store.ts';
import { type Arguments, LOADING } from '../redis/scripts.ts';
import { loadSteps } from '../redis/whole-entries.ts';
import type { Backup } from './backup.ts';
import { backupOfFormat1 } from './take-format-1.ts';

const ENTRIES_CHECKED = 500;
const MAX_ATTEMPTS = 10;

const overtaken = () => new FlotillaError('Conflict', 'something else is writing to the store: try again');

/** Whether it is something that the services make by themselves in an empty store. */
type IsDisposable = (collection: string, key: string) => boolean;

function requireDisposable(collection: string, entries: readonly { key: string }[], isDisposable: IsDisposable): void {
  const kept = collection === MARKER.collection ? undefined : entries.find(({ key }) => !isDisposable(collection, key));
  if (!kept) return;
  throw new FlotillaError(
    'Conflict',
    `the store is not empty: it has ${collection} "${kept.key}". Restore into a new Redis, or under another --redis-prefix`,
  );
}

/** Throws unless the store is empty, and returns the revision at which it was. */
async function requireEmpty(options: RedisStoreOptions, isDisposable: IsDisposable): Promise<number> {
  const ofFormat1 = await backupOfFormat1(options);
  for (const [collection, entries] of ofFormat1?.collections ?? []) {
    requireDisposable(collection, entries, isDisposable);
  }
  if (ofFormat1) return ofFormat1.revision;
  const store = await RedisStore.open({ ...options, envelope: unopened });
  try {
    const revision = await store.revision();
    for (const collection of await store.collections()) {
      requireDisposable(collection, (await store.list(collection, { limit: ENTRIES_CHECKED })).entries, isDisposable);
    }
    return revision;
  } finally {
    await store.close();
  }
}

/** Entries keep their revisions, which objects refer to. Services may be running: they wait, and then list again. */
export async function restoreBackup(
  options: RedisStoreOptions,
  backup: Backup,
  isDisposable: IsDisposable,
): Promise<void> {
  const [prefix, token] = [keyPrefixOf(options.prefix), randomUUID()];
  const redis = await connect(options);
  const failed = failing(redis, 'Redis failed, so restore again: ');
  const attempt = async (step: string, args: Arguments) =>
    (await redis.eval(LOADING + script, 1, prefix, step, token, ...args).catch(failed)) === 'ok';
  async function run(step: string, args: Arguments): Promise<void> {
    if (!(await attempt(step, args))) throw overtaken();
  }
  async function begin(): Promise<boolean> {
    const wasCutOff = (await redis.hget(`${prefix}meta`, 'format').catch(failed)) === RESTORING;
    return attempt('begin', [wasCutOff ? 0 : await requireEmpty(options, isDisposable)]);
  }
  try {
    // Running services may be setting the empty store up.
    for (let attempts = 1; !(await begin()); attempts++) if (attempts === MAX_ATTEMPTS) throw overtaken();
    await run('clear', await keysUnder(redis, prefix).catch(failed));
    for (const [collection, entries] of backup.collections) {
      for (const step of loadSteps(collection, entries)) await run('load', step);
    }
    await run('finish', [FORMAT, backup.revision]);
  } finally {
    redis.disconnect();
  }
}
