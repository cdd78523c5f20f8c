// What a stack that has stalled can still show, and its logs cannot.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { Work } from '@flotilla/kinds/work';
import { collectionOf } from '@flotilla/kube/kind';
import { RedisStore } from '@flotilla/store';
import { stateOf } from './settle.ts';

async function readFrom({ access }, read) {
  const store = await RedisStore.open(access);
  return JSON.stringify(await read(store).finally(() => store.close()));
}

export async function savePostMortem({ directory }, stack) {
  const save = async (name, text) => writeFileSync(join(directory, name), await text);
  await Promise.allSettled([
    save(
      'leases.json',
      readFrom(stack.redis, (store) => store.leases()),
    ),
    ...[Cluster, ResourceBinding, Work].map((kind) =>
      save(
        `${kind.plural}.json`,
        readFrom(stack.redis, (store) => store.list(collectionOf(kind))),
      ),
    ),
    save('state.json', stateOf(stack).then(JSON.stringify)),
    ...stack.replicas.map((replica) => save(`${replica.name}.metrics`, replica.metrics())),
  ]);
}
