import { connect, failing, keysUnder } from './connection.ts';
import { MARKER } from './encryption.ts';
import { entriesOfFormat1, entryIn } from './format-1.ts';
import { keyPrefixOf } from './format.ts';
import script from './lua/upgrade.lua?raw';
import type { RedisStoreOptions } from './redis-store.ts';
import { type Arguments, LOADING } from './scripts.ts';
import { loadSteps } from './whole-entries.ts';

/**
 * Brings a store of format 1 to the current format, in place, or finishes an upgrade that was cut off. Objects keep their
 * revisions. `onBegin` is called only if there is something to do.
 */
export async function upgradeStore(options: RedisStoreOptions, onBegin: () => void): Promise<void> {
  const [prefix, redis] = [keyPrefixOf(options.prefix), await connect(options)];
  const run = (step: string, args: Arguments = []) => redis.eval(LOADING + script, 1, prefix, step, ...args);
  let hasBegun = false;
  try {
    const [format, upgrading] = await redis.hmget(`${prefix}meta`, 'format', 'upgrading');
    if (format !== '1' && !upgrading) return;
    // With the wrong key this release could not start, and the old one no longer could.
    const marker = entryIn(MARKER.key, await redis.hget(`${prefix}data:${MARKER.collection}`, MARKER.key));
    if (marker) options.envelope?.open(marker.value, MARKER.collection, MARKER.key);

    onBegin();
    hasBegun = true;
    await run('begin');
    for await (const [collection, entries] of entriesOfFormat1(redis, prefix)) {
      for (const args of loadSteps(collection, entries)) await run('convert', args);
    }
    await run('finish', await keysUnder(redis, `${prefix}log:`));
  } catch (cause) {
    failing(redis, hasBegun ? 'the upgrade was cut off, so start again: ' : '')(cause);
  } finally {
    redis.disconnect();
  }
}
