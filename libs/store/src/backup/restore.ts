import { randomUUID } from 'node:crypto';
import { FlotillaError, messageOf } from '@flotilla/base';
import { connect, keysUnder } from '../redis/connection.ts';
import { MARKER } from '../redis/encryption.ts';
import { unopened } from '../redis/envelope.ts';
import { FORMAT, keyPrefixOf, RESTORING } from '../redis/format.ts';
import script from '../redis/lua/restore.lua?raw';
import { RedisStore, type RedisStoreOptions } from '../redis/redis-store.ts';
import type { Backup } from './backup.ts';

const STEP_ENTRIES = 500;
const STEP_BYTES = 4 << 20;
const MAX_ATTEMPTS = 10;

const overtaken = () => new FlotillaError('Conflict', 'something else is writing to the store: try again');

/** Whether it is something that the services make by themselves in an empty store. */
type IsDisposable = (collection: string, key: string) => boolean;

/** Throws unless the store is empty, and returns the revision at which it was. */
async function requireEmpty(options: RedisStoreOptions, isDisposable: IsDisposable): Promise<number> {
  const store = await RedisStore.open({ ...options, envelope: unopened });
  try {
    const revision = await store.revision();
    for (const collection of (await store.collections()).filter((one) => one !== MARKER.collection)) {
      const { entries } = await store.list(collection, { limit: STEP_ENTRIES });
      const kept = entries.find(({ key }) => !isDisposable(collection, key));
      if (kept) {
        throw new FlotillaError(
          'Conflict',
          `the store is not empty: it has ${collection} "${kept.key}". Restore into a new Redis, or under another --redis-prefix`,
        );
      }
    }
    return revision;
  } finally {
    await store.close();
  }
}

function* stepsOf({ collections }: Backup): Iterable<string[]> {
  let [step, bytes]: [string[], number] = [[], 0];
  for (const [collection, entries] of collections) {
    for (const { key, revision, value } of entries) {
      step.push(collection, key, `${revision}:${value}`);
      bytes += value.length;
      if (step.length < 3 * STEP_ENTRIES && bytes < STEP_BYTES) continue;
      yield step;
      [step, bytes] = [[], 0];
    }
  }
  yield step;
}

/** Entries keep their revisions, which objects refer to. Services may be running: they wait, and then list again. */
export async function restoreBackup(
  options: RedisStoreOptions,
  backup: Backup,
  isDisposable: IsDisposable,
): Promise<void> {
  const [prefix, token] = [keyPrefixOf(options.prefix), randomUUID()];
  const redis = await connect(options);
  const failed = (cause: unknown) => {
    throw new FlotillaError('ServiceUnavailable', `Redis failed, so restore again: ${messageOf(cause)}`, { cause });
  };
  const attempt = async (step: string, args: readonly (string | number)[]) =>
    (await redis.eval(script, 1, prefix, step, token, ...args).catch(failed)) === 'ok';
  async function run(step: string, args: readonly (string | number)[]): Promise<void> {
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
    for (const step of stepsOf(backup)) await run('load', step);
    await run('finish', [FORMAT, backup.revision]);
  } finally {
    redis.disconnect();
  }
}
