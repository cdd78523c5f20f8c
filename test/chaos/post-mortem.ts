// What a stack that has stalled can still show, and its logs cannot.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RedisStore } from '@flotilla/store';
import { stateOf } from './settle.ts';

async function leasesIn({ access }) {
  const store = await RedisStore.open(access);
  return store.leases().finally(() => store.close());
}

export async function savePostMortem({ directory }, stack) {
  const save = async (name, text) => writeFileSync(join(directory, name), await text);
  await Promise.allSettled([
    save('leases.json', leasesIn(stack.redis).then(JSON.stringify)),
    save('state.json', stateOf(stack).then(JSON.stringify)),
    ...stack.replicas.map((replica) => save(`${replica.name}.metrics`, replica.metrics())),
  ]);
}
