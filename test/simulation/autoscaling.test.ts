// The autoscaler with the real services around it, in virtual time. Its period is 5 s here, and its window 30 s.
import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import { cronHpa, external, federatedHpa, utilization, withDownWindow } from '../support/autoscalers.ts';
import { latestMessages } from '../support/events.ts';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { staysQuiet } from './rest.ts';
import { emptyWorld, joiningOf } from './world.ts';

const deployment = (name, replicas) => make.deployment('shop', name, replicas, { cpu: '1' });
const web = deployment('web', 4);
const byCpu = { metrics: [utilization('cpu', 50)] };
const divided = (target) => make.policy(target.metadata.name, target, make.evenly);

/** The autoscaler has a process of its own, and so only what its partial views hold. */
async function start(load, ...objects) {
  const world = Object.assign(emptyWorld(1), { load });
  const autoscaler = new Process(world, 'autoscaler', ['autoscaler']);
  world.processes = [
    new Process(
      world,
      'others',
      SERVICES.filter((one) => one !== 'autoscaler'),
    ),
    autoscaler,
  ];
  world.processes.forEach((one) => one.start());
  const pass = (seconds) => world.time.pass(seconds * 1000);
  async function apply(...all) {
    for (const object of all) await world.apply(object);
    await pass(10);
  }
  await apply(...['a', 'b'].flatMap(joiningOf), make.namespace('shop'), ...objects);
  return {
    world,
    autoscaler,
    pass,
    apply,
    copies: (name = 'web') =>
      world.members
        .flatMap((one) => one.list('deployments').filter(({ metadata }) => metadata.name === name))
        .map(({ spec }) => spec.replicas),
    replicas: (object = web) => world.get(object).spec.replicas,
    condition: (object, type) => make.conditionIn(world.get(object), type),
    events: () => latestMessages(world.list('Event')),
  };
}

test('load scales a divided workload up at once and down after the window, and then nothing is written', async () => {
  const { world, apply, pass, copies, events } = await start({ web: 5 }, web, divided(web));
  await apply(federatedHpa(web, byCpu));
  await pass(10);
  expect(copies()).toEqual([5, 5]);
  expect(events().SuccessfulRescale).toBe(
    'New size: 10; reason: cpu resource utilization (percentage of request) above target',
  );
  world.load.web = 1;
  await pass(25);
  expect(copies()).toEqual([5, 5]);
  await pass(25);
  expect(copies()).toEqual([1, 1]);
  expect(await staysQuiet(world, 120_000)).toBe(true);
  expect(world.violations).toEqual([]);
});

test('under Duplicated the count is for each cluster, also where an override changes one', async () => {
  const { world, apply, pass, copies } = await start({ web: 6 }, web, make.policy('web', web));
  await apply(federatedHpa(web, byCpu));
  expect(copies()).toEqual([6, 6]);
  await apply(make.override('web', web, make.replacing('/spec/replicas', 12, { clusterNames: ['b'] })));
  world.load.web = 7;
  await pass(120);
  expect(copies()[0]).toBeLessThan(6);
});

test.each([
  ['whose metrics fail', 'hidesMetrics', 'b (b is down)'],
  ['that is down', 'isDown', 'b (it is not Ready)'],
])('a cluster %s is named, and the count is not lowered until it is back', async (_, fault, named) => {
  const autoscaler = federatedHpa(web, { ...byCpu, ...withDownWindow(0) });
  const stays = { ...make.evenly, clusterTolerations: [{ operator: 'Exists' }] };
  const { world, apply, pass, replicas, condition } = await start({ web: 5 }, web, make.policy('web', web, stays));
  await apply(autoscaler);
  await pass(20);
  world.members[1][fault] = true;
  world.load.web = 0.5;
  await pass(60);
  expect(replicas()).toBe(10);
  expect(condition(autoscaler, 'ClustersRead')).toMatchObject({
    status: 'False',
    message: expect.stringContaining(named),
  });
  world.members[1][fault] = false;
  await pass(40);
  expect(replicas()).toBe(1);
});

test('the count is not lowered while a copy waits for its replacement', async () => {
  const { world, apply, pass, replicas, condition } = await start({ web: 0.1 }, web, divided(web));
  const autoscaler = federatedHpa(web, { ...byCpu, ...withDownWindow(0) });
  const drained = world.get(make.cluster('b'));
  world.members[0].unwatchable.add('deployments');
  await apply({ ...drained, spec: { ...drained.spec, taints: [{ key: 'example.com/repair', effect: 'NoExecute' }] } });
  await apply(autoscaler);
  expect([replicas(), condition(autoscaler, 'ClustersRead').message]).toEqual([
    4,
    expect.stringContaining('b (its copy is being replaced)'),
  ]);
  world.members[0].unwatchable.clear();
  await pass(60);
  expect(replicas()).toBe(1);
});

test('a failed copy that is kept for good does not hold the count', async () => {
  const failover = { application: { purgeMode: 'Never', decisionConditions: { tolerationSeconds: 1 } } };
  const broken = make.replacing('/spec/template/spec/containers/0/image', 'app:broken', { clusterNames: ['b'] });
  const policy = make.policy('web', web, make.evenly, { propagateDeps: true, failover });
  const { world, apply, pass, replicas } = await start({ web: 0.1 }, web, policy, make.override('web', web, broken));
  await pass(20);
  await apply(federatedHpa(web, { ...byCpu, ...withDownWindow(0) }));
  expect([world.get(make.bindingOf(web)).spec.gracefulEvictionTasks.length, replicas()]).toEqual([1, 1]);
});

test.each(['-9223372036854775808m', '9223372036854775807m', '9'.repeat(64)])(
  'a metric of %s changes nothing',
  async (queue) => {
    const autoscaler = federatedHpa(web, { minReplicas: 0, metrics: [external('queue', '10')], ...withDownWindow(0) });
    const { replicas, condition } = await start({ queue }, web, divided(web), autoscaler);
    expect([replicas(), condition(autoscaler, 'ClustersRead').message]).toEqual([
      4,
      expect.stringContaining('it reports'),
    ]);
  },
);

test("a selector that an override has broken stops its own autoscaler, and not its neighbour's", async () => {
  const cart = deployment('cart', 2);
  const broken = make.override(
    'cart',
    cart,
    make.replacing('/spec/selector', { matchExpressions: [{ key: 'app', values: ['cart'] }] }),
  );
  const { apply, replicas, condition } = await start({ web: 4 }, web, divided(web), cart, divided(cart), broken);
  await apply(federatedHpa(cart, byCpu), federatedHpa(web, byCpu));
  expect([replicas(), condition(federatedHpa(cart), 'ScalingActive').status]).toEqual([8, 'False']);
});

test('a count that finds no room is reported', async () => {
  const autoscaler = federatedHpa(web, { ...byCpu, minReplicas: 200, maxReplicas: 200 });
  const { apply, copies, condition } = await start({ web: 2 }, web, make.policy('web', web, make.byRoom));
  const before = copies();
  await apply(autoscaler);
  expect([copies(), condition(autoscaler, 'ScalingLimited').reason]).toEqual([before, 'NotScheduled']);
});

test('after an outage, the rules of two crons act in the order of their times', async () => {
  const cronAt = (name, minute, targetReplicas) =>
    make.withMetadata(cronHpa(web, { schedule: `${minute} * * * *`, targetReplicas }), { name });
  const [before, after] = [cronAt('b', 1, 0), cronAt('c', 2, 0)];
  const { autoscaler, pass, replicas } = await start({}, web, before, cronAt('a', 3, 7), after);
  autoscaler.kill(180_000);
  await pass(200);
  expect(replicas()).toBe(7);
});

test('a restart neither ends a window nor starts it again', async () => {
  const { world, autoscaler, apply, pass, replicas } = await start({ web: 2 }, web, divided(web));
  await apply(federatedHpa(web, { ...byCpu, ...withDownWindow(100) }));
  world.load.web = 0.5;
  await pass(50);
  autoscaler.kill(1000);
  await pass(45);
  expect(replicas()).toBe(4);
  await pass(15);
  expect(replicas()).toBe(1);
});

test.each([
  ['that has never run', 0, make.evenly],
  ['that is duplicated', 1, {}],
])('a queue that both members see takes a workload %s to and from zero', async (_, first, placement) => {
  const worker = deployment('web', first);
  const { world, apply, pass, copies, replicas } = await start(
    { queue: 0 },
    worker,
    make.policy('web', worker, placement),
  );
  await apply(federatedHpa(worker, { minReplicas: 0, metrics: [external('queue', '10'), utilization('cpu', 50)] }));
  await pass(30);
  expect(replicas()).toBe(0);
  world.load.queue = 60;
  await pass(20);
  expect(copies()).toEqual([3, 3]);
  world.load.queue = 0;
  await pass(50);
  expect(replicas()).toBe(0);
});

test('an autoscaler says what it waits for, and keeps its bounds meanwhile', async () => {
  const autoscaler = federatedHpa(web, { maxReplicas: 3 });
  const { world, apply, replicas, condition } = await start({ web: 2.4 }, autoscaler);
  const reason = () => condition(autoscaler, 'AbleToScale').reason;
  expect(reason()).toBe('FailedGetScaleTargetRef');
  await apply(web);
  expect([replicas(), reason()]).toEqual([3, 'FailedGetBinding']);
  expect(await staysQuiet(world, 20_000)).toBe(true);
  await apply(make.policy('web', web, make.on('nowhere')));
  expect(reason()).toBe('FailedGetTargetClusters');
  await apply(divided(web));
  expect(reason()).toBe('ReadyForNewScale');
});

test('two autoscalers of one workload both stop, whatever their bounds', async () => {
  const both = [federatedHpa(web, { maxReplicas: 2 }, 'one'), federatedHpa(web, { minReplicas: 8 }, 'two')];
  const { apply, replicas, condition } = await start({ web: 9 }, web, divided(web));
  await apply(...both);
  expect(both.map((one) => condition(one, 'ScalingActive').reason)).toEqual(['AmbiguousSelector', 'AmbiguousSelector']);
  expect(replicas()).toBe(4);
});

test('ten autoscalers in a namespace ask a member no more than one does', async () => {
  const workloads = Array.from({ length: 10 }, (_, index) => deployment(`web-${index}`, 2));
  const { world, apply, pass } = await start({}, ...workloads, ...workloads.map(divided));
  const readsInAMinute = async () => {
    world.members[0].reads.length = 0;
    await pass(60);
    return world.members[0].reads.length;
  };
  await apply(federatedHpa(workloads[0], { minReplicas: 2 }));
  expect(await readsInAMinute()).toBe(12);
  await apply(...workloads.map((one) => federatedHpa(one, { minReplicas: 2 })));
  expect(await readsInAMinute()).toBe(12);
});

test('a cron acts at its time, and once for all the times that an outage took', async () => {
  const cron = cronHpa(web, { schedule: '* * * * *', targetReplicas: 7 });
  const { world, autoscaler, pass, apply, replicas } = await start({}, web, cron);
  const runs = () =>
    world
      .get(cron)
      .status.executionHistories[0].successfulExecutions?.map(({ scheduleTime }) => scheduleTime.slice(11));
  expect(replicas()).toBe(4);
  await pass(55);
  expect([replicas(), runs()]).toEqual([7, ['00:01:00Z']]);
  await apply(web);
  expect(replicas()).toBe(4);
  autoscaler.kill(180_000);
  await pass(200);
  expect([replicas(), runs()]).toEqual([7, ['00:04:00Z', '00:01:00Z']]);
});

test("a cron raises an autoscaler's minimum, and one that sets the replicas itself is named", async () => {
  const autoscaler = federatedHpa(web, byCpu);
  const { pass, apply, replicas, condition } = await start(
    { web: 2 },
    web,
    divided(web),
    autoscaler,
    cronHpa(autoscaler, { schedule: '1 * * * *', targetMinReplicas: 9 }),
  );
  await pass(55);
  expect([replicas(), condition(autoscaler, 'Contested')]).toEqual([9, undefined]);
  await apply(cronHpa(web, { schedule: '@daily', targetReplicas: 1 }));
  expect(condition(autoscaler, 'Contested').reason).toBe('CronSetsReplicas');
});

test('a definition of the kind from before it was built in can be deleted, and the autoscalers stay', async () => {
  const definition = make.definition('autoscaling.karmada.io', 'v1alpha1', 'FederatedHPA');
  const autoscaler = federatedHpa(web, { minReplicas: 6 });
  const { world, pass, replicas } = await start({}, definition, web, autoscaler);
  await world.remove(definition);
  await pass(10);
  expect([world.get(definition), world.get(autoscaler)?.spec.minReplicas, replicas()]).toEqual([undefined, 6, 6]);
});
