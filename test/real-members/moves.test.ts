import { expect, onTestFinished, test } from 'vitest';
import { copiesOn } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';
import { realMember } from '../support/real-member.ts';
import { controlPlane, members } from './fleet.ts';

const { deployment, inOrder, policy } = make;
const { member1, member2, member3 } = members;
const quickly = Object.entries({
  'cluster-status-update-frequency': '200ms',
  'cluster-failure-threshold': '2s',
  'cluster-success-threshold': '2s',
  'unschedulable-threshold': '1s',
  'resource-eviction-rate': 10,
}).flatMap(([flag, value]) => [`--${flag}`, value]);
const fleet = useDemo(() => controlPlane(undefined, quickly));
const waitsFor = (object) => fleet.binding(object, (one) => make.conditionIn(one, 'Evicting')?.reason);
const imageOf = (copy) => copy.spec.template.spec.containers[0].image;

/** These members run no controllers, so the test says what became of the copy. */
async function report(member, object, counts) {
  await expect.poll(() => member.get(object)).toBeDefined();
  const {
    metadata,
    spec: { replicas },
  } = await member.get(object);
  const all = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
  await member.patch(object, { status: { observedGeneration: metadata.generation, ...all, ...counts } }, '/status');
}

const podOf = ({ metadata, spec: { template } }, name) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { ...template.metadata, namespace: metadata.namespace, name },
  spec: template.spec,
});

test(
  'a workload leaves a member whose API server dies, and returns once that is back and rid of its stale copy',
  { timeout: 180_000 },
  async () => {
    const { control, ns } = fleet;
    const own = await realMember(onTestFinished);
    const web = deployment(ns, 'web', 2);
    const rule = make.withMetadata(policy('web', web, inOrder('own', 'member2')), {
      annotations: { 'flotilla.dev/failback-after': '3s' },
    });
    await control.create(...make.joining('own', own));
    await fleet.run('apply', '-f', 'examples/failover/taint-policy.yaml');
    await fleet.read(make.cluster('own'), (one) => make.conditionIn(one, 'Ready')?.status).toBe('True');
    await control.create(web, rule);
    await report(own, web);
    const { uid } = (await own.get(web)).metadata;

    await own.kill();
    await waitsFor(web).toBe('AwaitingReplacement');
    await report(member2, web);
    await fleet
      .binding(web, ({ spec }) => [spec.clusters, spec.gracefulEvictionTasks])
      .toEqual([[{ name: 'member2', replicas: 2 }], undefined]);

    await own.start();
    const isStale = (copy) => copy.metadata.uid === uid;
    const copies = () => expect.poll(() => copiesOn({ own, member2 }, web, isStale));
    await copies().toEqual({ member2: false });
    await copies().toEqual({ own: false, member2: false });
    await report(own, web);
    await copies().toEqual({ own: false });
    await control.remove(make.cluster('own'));
    await fleet.read(make.cluster('own'), Boolean).toBe(false);
  },
);

test('Directly starts the new copy only when the old one and its pods have gone', async () => {
  const web = deployment(fleet.ns, 'web', 1);
  await fleet.control.create(
    web,
    policy('web', web, inOrder('member1', 'member2'), { failover: { cluster: { purgeMode: 'Directly' } } }),
  );
  await report(member1, web);
  await member1.patch(web, { metadata: { finalizers: ['example.com/savepoint'] } });
  await member1.create(podOf(web, 'web-1'));
  await fleet.run('drain', 'member1', '--wait', '0');

  await fleet.placed(web, (copy) => Boolean(copy.metadata.deletionTimestamp)).toEqual({ member1: true });
  await member1.patch(web, { metadata: { finalizers: null } });
  const [code, output] = await fleet.run('drain', 'member1', '--wait', '3s');
  expect([code, output, await copiesOn(members, web)]).toEqual([
    1,
    expect.stringContaining('The replacement starts once the copy on member1 has gone'),
    {},
  ]);
  await member1.remove(podOf(web, 'web-1'));
  await fleet.placed(web).toEqual({ member2: 1 });
  await fleet.run('uncordon', 'member1');
});

test('replicas whose pods find no node move to a member with room', async () => {
  const web = deployment(fleet.ns, 'web', 4);
  await fleet.control.create(web, policy('web', web, { ...make.on('member2', 'member3'), ...make.byRoom }));
  await fleet.placed(web).toEqual({ member2: 2, member3: 2 });
  await report(member2, web, { readyReplicas: 1, availableReplicas: 1 });
  await report(member3, web);
  const conditions = [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }];
  await member2.patch(await member2.create(podOf(web, 'web-1')), { status: { conditions } }, '/status');
  await fleet.placed(web).toEqual({ member2: 1, member3: 3 });
  const admins = make.roleBinding(fleet.ns, 'cluster-admin', 'admin');
  await Promise.all([member2.create(admins), member3.create(admins)]);
  await expect
    .poll(() => fleet.run('pods', 'deploy/web', '-n', fleet.ns))
    .toEqual([0, expect.stringMatching(/\nmember2 +web-1 +0\/1 +Unschedulable/)]);
  await member2.remove(podOf(web, 'web-1'));
});

test('a broken image stops at the first stage, and the other members are not written to', async () => {
  const web = deployment(fleet.ns, 'web', 1);
  const stages = make.rolloutPolicy('web', web, { name: 'canary', ...make.on('member1'), deadline: '2s' });
  await fleet.control.create(stages, web, policy('web', web, make.on(...Object.keys(members))));
  for (const member of Object.values(members)) await report(member, web);
  const versions = () => copiesOn({ member2, member3 }, web, (copy) => copy.metadata.resourceVersion);
  const before = await versions();

  await fleet.control.patch(web, {
    spec: { template: { spec: { containers: [{ name: 'main', image: 'app:typo' }] } } },
  });
  await fleet.placed(web, imageOf).toMatchObject({ member1: 'app:typo' });
  // As Kubernetes reports it: the old pod still serves beside the new one.
  await report(member1, web, { replicas: 2, unavailableReplicas: 1 });
  const [code, output] = await fleet.run('rollout', 'status', 'deploy/web', '-n', fleet.ns, '--watch');
  expect([code, output]).toEqual([
    1,
    expect.stringContaining('Halted. Stage canary: revision 2 has been unhealthy on member1'),
  ]);
  expect(await versions()).toEqual(before);
});
