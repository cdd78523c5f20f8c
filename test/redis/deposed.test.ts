// A control plane on a primary whose replica has been promoted. All that is written there will be lost.
import { collectionOf } from '@flotilla/kube/kind';
import { Work } from '@flotilla/kinds/work';
import { RedisStore } from '@flotilla/store';
import { expect, test } from 'vitest';
import { copyOn, everywhere, newMember, pullFleet } from '../agents/rig.ts';
import { collectionPath, pathTo } from '../support/api.ts';
import * as make from '../support/objects.ts';
import { redisWith } from './rig.ts';

const map = make.configMap('default', 'settings');

/** As a write that was on its way when the replica left. */
async function editWorksOn({ url }) {
  const [store, collection] = [await RedisStore.open({ url }), collectionOf(Work)];
  const steps = (await store.list(collection)).entries.flatMap(({ key, revision, value }) => {
    const [manifest] = value.spec.workload.manifests;
    const spec = { ...value.spec, workload: { manifests: [{ ...manifest, data: { key: 'lost' } }] } };
    const step = { action: 'put', collection, key, expected: revision, value: { ...value, spec } };
    return manifest.kind === 'ConfigMap' ? [step] : [];
  });
  expect(steps).toHaveLength(2);
  expect(await store.commit(steps).finally(() => store.close())).toMatchObject({ outcome: 'committed' });
}

test('its answers carry a warning, and nothing reaches a member from it', { timeout: 120_000 }, async () => {
  const [primary, replica] = (await redisWith({ replicas: 1 })).servers;
  const fleet = await pullFleet('--redis', primary.url, '--redis-wait-replicas', 1);
  const { control } = fleet;
  const [pushed, { member: pulled, agent }] = [await newMember(), await fleet.add('edge')];
  await control.create(...make.joining('east', pushed), everywhere(map), map);
  await expect
    .poll(async () => (await control.get(make.bindingOf(map)))?.status?.aggregatedStatus?.map(({ applied }) => applied))
    .toEqual([true, true]);

  const paths = [pathTo(map), collectionPath(map), `${pathTo(map)}-absent`];
  const answers = () =>
    Promise.all(paths.map((path) => control.raw('GET', path).then(({ code, headers }) => [code, headers.warning])));
  await expect.poll(answers).toEqual([200, 200, 404].map((code) => [code, undefined]));

  await replica.call('REPLICAOF', 'NO', 'ONE');
  const warning = expect.stringContaining('this answer may be out of date: Redis');
  expect(await answers()).toEqual([200, 200, 404].map((code) => [code, warning]));

  await editWorksOn(primary);
  await fleet.printed(/"controller":"works\/east".*replicas online/);
  await agent.printed(/replicas online/);
  for (const member of [pushed, pulled]) await copyOn(member, map).toBe('value');
});
