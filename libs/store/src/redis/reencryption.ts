// Brings what is in the clear, or sealed with another key, under the current one. Services go on writing meanwhile.
import { ABSENT, type Store } from '../contract.ts';
import { ENCRYPTED_COLLECTIONS, isSensitive, keyIdIn, MARKER, markerOf } from './encryption.ts';
import { sealedIn, unopened } from './envelope.ts';
import { RedisStore, type RedisStoreOptions } from './redis-store.ts';

/** Also the most that is written at once, so that other writers wait for little. */
const PAGE_LENGTH = 100;

/** It goes by what Redis holds, and opens nothing. */
async function* pagesNotSealedWith(keyId: string, access: RedisStoreOptions, collections: Iterable<string>) {
  const store = await RedisStore.open({ ...access, envelope: unopened });
  try {
    for (const collection of collections) {
      for (let after = '', more = true; more;) {
        const page = await store.list(collection, { after, limit: PAGE_LENGTH });
        const due = page.entries.filter(({ value }) => {
          const sealed = sealedIn(value);
          return sealed ? keyIdIn(sealed) !== keyId : isSensitive(value, collection);
        });
        yield due.map(({ key }) => ({ collection, key }));
        [after, more] = [page.entries.at(-1)?.key ?? '', page.more];
      }
    }
  } finally {
    await store.close();
  }
}

export async function countNotSealedWith(keyId: string, access: RedisStoreOptions): Promise<number> {
  let count = 0;
  for await (const page of pagesNotSealedWith(keyId, access, [...ENCRYPTED_COLLECTIONS.keys(), MARKER.collection])) {
    count += page.length;
  }
  return count;
}

/** The id of the key of the last `reencrypt` that ended. It throws if the store's envelope lacks that key. */
export const lastReencryption = async (store: Store): Promise<string | undefined> =>
  (await store.get(MARKER.collection, MARKER.key))?.value.metadata.name;

/** `store` must seal with this key. One that is cut off leaves the rest to the next, and several may run at once. */
export async function reencrypt(
  store: Store,
  keyId: string,
  access: RedisStoreOptions,
  signal: AbortSignal,
): Promise<void> {
  async function rewrite(place: { collection: string; key: string }): Promise<void> {
    const entry = await store.get(place.collection, place.key);
    // If this loses a race, the winner has sealed it.
    if (entry) {
      await store.commit([{ action: 'put', ...place, value: entry.value, expected: entry.revision, isBulk: true }]);
    }
  }
  const marker = await store.get(MARKER.collection, MARKER.key);
  for await (const page of pagesNotSealedWith(keyId, access, ENCRYPTED_COLLECTIONS.keys())) {
    signal.throwIfAborted();
    await Promise.all(page.map(rewrite));
  }
  await store.commit([{ action: 'put', ...MARKER, value: markerOf(keyId), expected: marker?.revision ?? ABSENT }]);
}
