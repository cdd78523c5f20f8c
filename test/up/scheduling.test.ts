import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { copiesOn } from '../support/api.ts';
import { demo } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

const { bindingOf, byRoom, conditionIn, deployment, policy, withMetadata } = make;

let flotilla, control, members, ns;
beforeAll(async () => void ({ control, members } = flotilla = await demo()));
afterAll(() => flotilla.dispose());
beforeEach(() => control.create(make.namespace((ns = make.uniqueName()))).then(() => undefined));

const placed = (object) => expect.poll(() => copiesOn(members, object));
const outcome = (object) =>
  expect.poll(async () => conditionIn(await control.get(bindingOf(object)), 'Scheduled')?.reason);
const node = (name, fields) => ({ apiVersion: 'v1', kind: 'Node', metadata: { name }, ...fields });

test('a replica waits for a node that is large enough and whose taint it tolerates, and is then accounted for', async () => {
  const [plain, tolerant] = ['plain', 'tolerant'].map((name) => deployment(ns, name, 1, { cpu: '20' }));
  tolerant.spec.template.spec.tolerations = [{ key: 'large', operator: 'Exists' }];
  await control.create(policy('all', deployment(ns), byRoom), plain, tolerant);
  await outcome(tolerant).toBe('Unschedulable');

  const large = await members.member1.create(
    node('large', { spec: { taints: [{ key: 'large', effect: 'NoSchedule' }] } }),
  );
  await members.member1.patch(
    large,
    { status: { allocatable: { cpu: '64', pods: '9' }, conditions: [{ type: 'Ready', status: 'True' }] } },
    '/status',
  );
  await placed(tolerant).toEqual({ member1: 1 });
  await outcome(plain).toBe('Unschedulable');

  const works = () => control.list({ ...make.works, metadata: { namespace: 'karmada-es-member1' } });
  await expect
    .poll(
      async () =>
        (await works()).find(({ metadata }) => metadata.name.startsWith('tolerant')).status?.accountedReplicas,
    )
    .toBe(1);
});

test("a policy's anti-affinity groups templates by their label", async () => {
  const apps = [...'abc'].map((name) => withMetadata(deployment(ns, name, 1), { labels: { role: 'db' } }));
  const placement = {
    spreadConstraints: [{ maxGroups: 1 }],
    workloadAffinity: { antiAffinity: { groupByLabelKey: 'role' } },
  };
  await control.create(...apps, policy('all', deployment(ns), placement));
  const homes = async () => (await Promise.all(apps.map((app) => copiesOn(members, app)))).flatMap(Object.keys).sort();
  await expect.poll(homes).toEqual(['member1', 'member2', 'member3']);
  expect((await control.get(bindingOf(apps[0]))).spec.workloadAffinityGroups).toEqual({ antiAffinityGroup: 'role=db' });
});

test("a policy's priority comes from its PriorityClass, and the template says so while that is missing", async () => {
  const web = deployment(ns, 'web', 1);
  await control.create(
    web,
    policy(
      'web',
      web,
      {},
      { schedulePriority: { priorityClassSource: 'KubePriorityClass', priorityClassName: 'high' } },
    ),
  );
  await expect
    .poll(async () => (await control.get(web)).metadata.annotations)
    .toEqual({
      'flotilla.dev/not-propagated': `the policy's PriorityClass "high" does not exist`,
      'flotilla.dev/not-propagated-reason': 'PolicyNotReady',
    });
  await control.call('POST', '/apis/scheduling.k8s.io/v1/priorityclasses', { metadata: { name: 'high' }, value: 1000 });
  await expect.poll(async () => (await control.get(bindingOf(web)))?.spec.schedulePriority).toEqual({ priority: 1000 });
});

test('scaled to zero, a workload with no requests stays where it was', async () => {
  const web = deployment(ns, 'web', 1);
  await control.create(web, policy('web', web, { replicaScheduling: { replicaDivisionPreference: 'Aggregated' } }));
  await placed(web).toEqual({ member3: 1 });
  await control.patch(web, { spec: { replicas: 0 } });
  await placed(web).toEqual({ member3: 0 });
  expect((await control.get(bindingOf(web))).spec.clusters).toEqual([{ name: 'member3' }]);
});
