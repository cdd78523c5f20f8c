import { encryptingEnvelope, keyIdIn, keyIdOf } from '../redis/encryption.ts';
import { isSealed } from '../redis/whole-entries.ts';
import type { Backup } from './backup.ts';

/** The backup with what a retired key has sealed under the first of `keys`. It throws unless all of it opens. */
export function withKeysInUse(backup: Backup, keys: readonly Buffer[], retired: readonly Buffer[]): Backup {
  const [envelope, inUse] = [encryptingEnvelope([...keys, ...retired]), keys.map(keyIdOf)];
  const collections = [...backup.collections].map(([collection, entries]) => {
    const usable = entries.map((entry) => {
      if (!isSealed(entry)) return entry;
      const json = envelope.open(entry.value, collection, entry.key);
      return inUse.includes(keyIdIn(entry.value))
        ? entry
        : { ...entry, value: envelope.seal(json, collection, entry.key) };
    });
    return [collection, usable] as const;
  });
  return { ...backup, collections: new Map(collections) };
}
