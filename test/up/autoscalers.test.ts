// Autoscalers against members that serve the metrics APIs, and what the commands say of them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { collectionPath } from '../support/api.ts';
import { cronHpa, external, federatedHpa, utilization } from '../support/autoscalers.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { demo as startDemo } from '../support/flotilla.ts';
import { loadIn } from '../support/load.ts';
import * as make from '../support/objects.ts';

const demo = useDemo(() => startDemo('--horizontal-pod-autoscaler-sync-period', '300ms'));
const overTwo = { ...make.on('member1', 'member2'), ...make.evenly };
const each = (averageValue) => ({ type: 'AverageValue', averageValue });

/** The first figure is member1's, and the second member2's. */
async function putLoad(key, ...figures) {
  for (const [index, figure] of figures.entries()) {
    await demo.members[`member${index + 1}`].create(loadIn(demo.ns, { [key]: figure }));
  }
}

const requests = { name: 'requests' };
const ofObject = (describedObject) => ({
  type: 'Object',
  object: { describedObject, metric: requests, target: each('10') },
});
const ofContainer = { name: 'memory', container: 'main', target: each('10') };

test.each([
  ['ContainerResource', 'pods.web.memory', { type: 'ContainerResource', containerResource: ofContainer }, 4],
  ['Pods', 'pods.web.requests', { type: 'Pods', pods: { metric: requests, target: each('10') } }, 4],
  ['Object', 'object.services.front.requests', ofObject({ apiVersion: 'v1', kind: 'Service', name: 'front' }), 4],
  ['a Namespace', 'object.namespaces.NS.requests', ofObject({ apiVersion: 'v1', kind: 'Namespace', name: 'any' }), 4],
  ['External', 'external.requests', external('requests', '10'), 3],
  ['External, summed', 'external.requests', external('requests', '10'), 4, 'Sum'],
])(
  '%s: figures of 30 and 10 scale a StatefulSet, whose pods have namesakes',
  async (_, key, metric, expected, across = 'Max') => {
    const web = { ...make.deployment(demo.ns, 'web', 2), kind: 'StatefulSet' };
    const annotations = { 'flotilla.dev/external-metrics': across };
    const autoscaler = make.withMetadata(federatedHpa(web, { metrics: [metric] }), { annotations });
    await putLoad(key.replace('NS', demo.ns), '30', '10');
    await demo.control.create(web, make.policy('web', web, overTwo));
    await demo.read(web, ({ status }) => status?.readyReplicas).toBe(2);
    await demo.control.create(autoscaler);
    await demo.read(autoscaler, ({ status }) => status?.currentReplicas).toBe(expected);
    await demo.read(autoscaler, (one) => make.conditionIn(one, 'AbleToScale').reason).toBe('ReadyForNewScale');
    expect((await demo.control.get(autoscaler)).status.history.rescales).toMatchObject([{ from: 2, to: expected }]);
  },
);

test('a custom kind is scaled by its own field, as far as its schema allows, and needs a selector for its pods', async () => {
  const spec = { type: 'object', properties: { size: { type: 'integer', maximum: 4 } } };
  const definition = make.definition('example.com', 'v1', 'Pool', { type: 'object', properties: { spec } });
  definition.spec.versions[0].subresources.scale = {
    specReplicasPath: '.spec.size',
    statusReplicasPath: '.status.size',
  };
  for (const api of [demo.control, demo.members.member1]) await api.create(definition);
  const pool = {
    apiVersion: 'example.com/v1',
    kind: 'Pool',
    metadata: { namespace: demo.ns, name: 'pool' },
    spec: { size: 1 },
  };
  const autoscaler = federatedHpa(pool, { metrics: [external('queue', '10')] });
  await putLoad('external.queue', '50');
  await demo.control.create(pool, make.policy('pool', pool, make.on('member1')), autoscaler);
  await demo.placed(pool, ({ spec }) => spec.size).toEqual({ member1: 4 });
  await demo
    .events(autoscaler)
    .toHaveProperty('FailedRescale', expect.stringContaining('spec.size: must be at most 4'));
  await demo.control.patch(autoscaler, { spec: { metrics: [utilization('cpu', 50)] } });
  await demo.read(autoscaler, (one) => make.conditionIn(one, 'ScalingActive').reason).toBe('InvalidSelector');
});

test('a server-side apply that drops replicas keeps the count that the autoscaler set', async () => {
  const web = (replicas) => make.deployment(demo.ns, 'web', replicas);
  const apply = (object) =>
    demo.control.call(
      'PATCH',
      `${collectionPath(object)}/web?fieldManager=gitops`,
      object,
      'application/apply-patch+yaml',
    );
  await apply(web(2));
  await demo.control.create(federatedHpa(web(), { minReplicas: 5 }));
  await demo.read(web(), ({ spec }) => spec.replicas).toBe(5);
  expect((await apply(web())).spec.replicas).toBe(5);
});

test('explain, plan and a warning tell of an autoscaler and of a cron that fights it', async () => {
  const web = (replicas) => make.deployment(demo.ns, 'web', replicas, { cpu: '1' });
  const [autoscaler, cron] = [
    federatedHpa(web(), { maxReplicas: 3, metrics: [utilization('cpu', 50)] }),
    cronHpa(web(), { schedule: '@yearly', targetReplicas: 1 }),
  ];
  await putLoad('pods.web.cpu', '3');
  await demo.control.create(web(2), make.policy('web', web(), make.on('member1')), autoscaler);
  const { headers } = await demo.control.raw('POST', collectionPath(cron), JSON.stringify(cron));
  expect(headers.warning).toContain('FederatedHPA web will undo the replicas that CronFederatedHPA web gives');
  await demo
    .read(autoscaler, ({ status }) => [
      status?.currentMetrics?.[0].resource.current.averageUtilization,
      status?.conditions.length,
    ])
    .toEqual([100, 5]);

  const [, explained] = await demo.run('explain', 'fhpa/web', '-n', demo.ns);
  expect(explained).toMatch(
    /deployment.apps\/web[^]*FederatedHPA web: Warning[^]*is 100%, with a target of 50%[^]*6 would be more than maxReplicas[^]*from 2 to 3[^]*sets replicas to 1 at \d{4}-01-01/,
  );

  const file = join(demo.dataDir, 'web.json');
  writeFileSync(file, JSON.stringify(web(9)));
  expect(JSON.parse((await demo.run('plan', '-f', file, '-o', 'json'))[1]).notes).toEqual([
    expect.stringContaining('between 1 and 3. It would at once go from 9 to 3.'),
    expect.stringContaining('will undo the replicas'),
  ]);
});

test('explaining an autoscaler that targets itself ends with an error', async () => {
  const itself = { apiVersion: 'autoscaling.karmada.io/v1alpha1', kind: 'FederatedHPA' };
  await demo.control.create(federatedHpa({ ...itself, metadata: { namespace: demo.ns, name: 'loop' } }));
  expect(await demo.run('explain', 'fhpa/loop', '-n', demo.ns)).toEqual([
    1,
    expect.stringContaining('never propagated'),
  ]);
});
