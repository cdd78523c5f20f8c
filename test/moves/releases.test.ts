import { releaseHistoryKindOf } from '@flotilla/kinds/rollout-history';
import { put } from '@flotilla/store';
import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { canary, everything, finished, labelled, migration, release, settings, startApp, web } from './app.ts';

const outage = { key: 'example.com/outage', effect: 'NoExecute' };
const [v1, v2] = [settings(1, 'settings-1'), settings(2, 'settings-2')];

/** A release that is on every cluster. */
async function released(
  stages = [canary()],
  { spec, objects = [settings(1), web(1)], policies = [everything()] } = {},
) {
  const app = await startApp();
  await app.create(...policies, ...objects);
  await app.ship(release(stages, spec));
  return app;
}

const isComplete = async (app) => make.conditionIn(await app.policy(), 'Complete').status;

test('the first delivery is staged, and then nothing is written, even after a restart', async () => {
  const app = await startApp();
  await app.apply(release([canary({ soak: '1m' })]), everything(), settings(1), web(1));
  expect([await app.state(), await isComplete(app)]).toEqual([' | ', 'False']);
  await app.pass(2);
  expect([await app.state(), await app.waiting(web(1))]).toEqual(['a1 | a1', 'The rollout has not yet reached b, c']);
  await app.restart();
  await app.pass(60);
  expect([await app.state(), await isComplete(app)]).toEqual(['a1 b1 c1 | a1 b1 c1', 'True']);
  const revision = await app.revision();
  await app.restart();
  await app.pass(120);
  expect(await app.revision()).toBe(revision);
});

test('a first delivery that has had no cluster is not proved by that', async () => {
  const app = await startApp();
  await app.ship(release([canary()]), everything(make.on('nowhere')), web('broken'));
  await app.apply(everything());
  expect(await app.has(web(1))).toBe('abroken');
});

test('changes that come together are one revision, which passes only if all of it is healthy', async () => {
  const app = await released([canary({ deadline: '1m' })]);
  await app.apply(settings(2));
  await app.pass(1);
  await app.ship(web('broken'));
  await app.pass(60);
  expect(await app.state()).toBe('abroken b1 c1 | a2 b1 c1');
  expect(await app.rollout()).toMatchObject({
    phase: 'Halted',
    history: [{ cause: 'as it was found' }, { cause: 'changed configmap/settings, deployment/web' }],
    clusters: [{ name: 'a', unhealthy: ['deployment/web'] }, { revision: 1 }, { revision: 1 }],
  });
  await app.ship(web(3));
  expect([await app.state(), await isComplete(app)]).toEqual(['a3 b3 c3 | a2 b2 c2', 'True']);
});

test('a copy is not sent a revision that the release has left meanwhile', async () => {
  const app = await released();
  const { store } = app.objects;
  const [commit, outcomes] = [store.commit.bind(store), []];
  store.commit = async (steps, ...rest) => {
    if (!steps.some(({ value }) => value?.kind === 'Work' && JSON.stringify(value).includes('app:2'))) {
      return commit(steps, ...rest);
    }
    store.commit = commit;
    const kind = releaseHistoryKindOf({ namespace: 'shop' });
    const [history] = await app.objects.list(kind);
    await app.objects.write(put(kind, history, { ...history, clusters: { a: 1 } }));
    const result = await commit(steps, ...rest);
    outcomes.push(result.outcome);
    return result;
  };
  await app.ship(web(2));
  expect(outcomes).toEqual(['conflict']);
});

test('edits that never stop still become a revision', async () => {
  const app = await released();
  for (let value = 2; value <= 22; value++) await app.apply(settings(value)).then(() => app.pass(1));
  expect((await app.rollout()).revision).toBe(2);
});

test('an override is part of it', async () => {
  const app = await released();
  const image = make.override('image', web(1), make.replacing('/spec/template/spec/containers/0/image', 'app:broken'));
  await app.ship(image, settings(2));
  expect(await app.state()).toBe('abroken b1 c1 | a2 b1 c1');
  await app.steer('undo', '2/1');
  expect(await app.state()).toBe('a1 b1 c1 | a1 b1 c1');
});

describe.each([
  ['that it selects', [everything()], {}],
  [
    'that follow the workload',
    [make.policy('web', web(1), {}, { propagateDeps: true })],
    { labelSelector: undefined, resourceSelectors: [make.referenceTo(web(1))] },
  ],
])('with versioned ConfigMaps %s', (_, policies, spec) => {
  async function upgraded(tag, ...finalizers) {
    const app = await released([canary({ soak: '1m' })], { spec, policies, objects: [v1, web(1, v1)] });
    await app.apply(v2, web(tag, v2));
    await app.remove(v1, ...finalizers);
    await app.pass(2);
    return { ...app, maps: async () => `${await app.has(v1)} | ${await app.has(v2)}` };
  }

  test.each([[], ['foregroundDeletion']])(
    'the addition and the deletion are staged, and an undo takes both back (%s)',
    async (...finalizers) => {
      const app = await upgraded('broken', ...finalizers);
      expect([await app.maps(), await app.get(v1)]).toEqual(['a1 b1 c1 | a2', undefined]);
      await app.steer('undo', '2/1');
      expect([await app.maps(), await app.has(web(1))]).toEqual(['a1 b1 c1 | ', 'a1 b1 c1']);
    },
  );

  test('the old one leaves a cluster once the workload is healthy there without it', async () => {
    expect(await (await upgraded(2)).maps()).toBe('b1 c1 | a2');
  });

  test('an undo after the end brings back the one that was deleted', async () => {
    const app = await upgraded(2);
    await app.pass(70);
    expect([await app.maps(), (await app.rollout()).revision]).toEqual([' | a2 b2 c2', 2]);
    await app.steer('undo', '2/1');
    expect([await app.maps(), await app.has(web(1))]).toEqual(['a1 b1 c1 | ', 'a1 b1 c1']);
  });

  test('applying the old files goes back at once, with no copy deleted on the way', async () => {
    const app = await upgraded('broken');
    const uids = () => app.copies(v1, (_, work) => work.metadata.uid);
    const before = await uids();
    await app.apply(v1, web(1, v1));
    await app.remove(v2);
    await app.pass(2);
    expect([await app.maps(), await uids(), await isComplete(app)]).toEqual([
      'a1 b1 c1 | ',
      expect.objectContaining(before),
      'True',
    ]);
  });

  test("the deleted one's binding goes with the last revision that has it, or with the policy", async () => {
    const app = await upgraded('broken');
    await app.remove(release([]));
    await app.pass(2);
    expect([await app.maps(), await app.binding(v1)]).toEqual([' | a2 b2 c2', undefined]);
  });
});

test("a deleted object's binding goes once no kept revision has it", async () => {
  const app = await released([canary()], { spec: { revisionHistoryLimit: 0 }, objects: [v1, settings(1), web(1)] });
  await app.remove(v1);
  await app.pass(2);
  expect([await app.has(v1), await app.binding(v1)]).toEqual(['', expect.anything()]);
  await app.ship(web(2));
  expect(await app.binding(v1)).toBeUndefined();
});

test('deleting the whole application is staged, and nothing that has gone comes back', async () => {
  const app = await released([canary({ soak: '1m' })]);
  await app.remove(web(1));
  await app.remove(settings(1));
  await app.pass(30);
  expect([await app.state(), (await app.rollout()).phase]).toEqual(['b1 c1 | b1 c1', 'Soaking']);
  await app.pass(40);
  expect([await app.state(), await isComplete(app)]).toEqual([' | ', 'True']);
});

test('a deleted ConfigMap stays while a workload names it', async () => {
  const app = await released();
  await app.remove(settings(1));
  await app.pass(4);
  expect([await app.state(), (await app.rollout()).revision]).toEqual(['a1 b1 c1 | a1 b1 c1', 1]);
  await app.ship(v2, web(1, v2));
  expect(await app.has(settings(1))).toBe('');
});

test.each([true, false])(
  'so it does while a cluster has not taken a later revision (together: %s)',
  async (together) => {
    const alone = { together, labelSelector: undefined, resourceSelectors: [make.referenceTo(web(1))] };
    const spec = { revisionHistoryLimit: 0, ...(together ? {} : alone) };
    const app = await released([canary({ soak: '1m' })], { spec, objects: [v1, web(1, v1)] });
    await app.ship(v2, web(2, v2));
    await app.stall('Deployment');
    await app.ship(web(3, v1));
    await app.remove(v2);
    await app.ship(web(4, v1));
    await app.pass(4);
    expect(await app.has(v2)).toContain('a2');
    await app.stall();
    await app.pass(4);
    expect([await app.has(v2), await app.binding(v2)]).toEqual(['', undefined]);
  },
);

test('a workload with no replicas holds nothing up while another has some', async () => {
  const app = await released([canary()], {
    objects: [settings(1), web(1), labelled(make.deployment('shop', 'worker', 0))],
  });
  await app.ship(web(2));
  expect(await app.has(web(1))).toBe('a2 b2 c2');
});

test('a step from one cluster to the next does not rewrite the bindings of what stays as it is', async () => {
  const app = await released([{ name: 'all', maxConcurrent: 1 }]);
  await app.report('a', false);
  await app.report('b', false);
  await app.ship(web(2));
  const before = await app.binding(settings(1));
  await app.report('a', {});
  expect([await app.has(web(1)), await app.binding(settings(1))]).toEqual(['a2 b2 c1', before]);
});

test('a stage waits for a custom resource until its cluster serves the kind', async () => {
  const app = await startApp();
  const definition = labelled(make.definition('example.com', 'v1', 'Pool'));
  const pool = labelled({ apiVersion: 'example.com/v1', kind: 'Pool', metadata: { namespace: 'shop', name: 'main' } });
  const serve = (name, groupVersion, kind) =>
    app.edit(make.cluster(name), ({ status }) =>
      status.apiEnablements.push({ groupVersion, resources: [{ name: `${kind.toLowerCase()}s`, kind }] }),
    );
  for (const name of ['a', 'b', 'c']) await serve(name, definition.apiVersion, definition.kind);
  const policy = { ...release([canary()]), kind: 'ClusterRolloutPolicy', metadata: { name: 'addon' } };
  await app.apply(policy, make.clusterPolicy('crd', definition, {}), make.policy('pool', pool, {}), definition);
  await app.ship(pool);
  await serve('a', pool.apiVersion, pool.kind);
  await serve('b', pool.apiVersion, pool.kind);
  await app.pass(2);
  expect([await app.copies(pool), (await app.get(policy)).status.rollout.clusters[2].unhealthy]).toEqual([
    { a: true, b: true },
    ['pool/main'],
  ]);
  await serve('c', pool.apiVersion, pool.kind);
  expect((await app.get(policy)).status.rollout.phase).toBe('Complete');
});

describe('an undo', () => {
  test('holds when the same Job is made again, and gives way to another', async () => {
    const app = await released([canary()], { spec: { undoOnHalt: true } });
    await app.reportJobs('a', finished('Failed'));
    await app.ship(migration, web(2));
    expect((await app.rollout()).message).toContain('on a, job/migrate has failed');
    await app.reportJobs('a');
    for (const [job, expected] of [
      [migration, 'a1 b1 c1'],
      [make.withImage(migration, 'app:2'), 'a2 b1 c1'],
    ]) {
      await app.remove(migration);
      await app.ship(job);
      expect(await app.has(web(1))).toBe(expected);
    }
  });

  async function undone() {
    const app = await released();
    await app.ship(settings(2), web('broken'));
    await app.steer('undo', '2/1');
    return app;
  }

  test('leaves the templates alone, and holds while they are applied again, scaled, or rolled back and forth', async () => {
    const app = await undone();
    expect([(await app.get(settings(1))).data, (await app.rollout()).phase]).toEqual([{ value: '2' }, 'Undone']);
    await app.edit(web(1), ({ spec }) => (spec.replicas = 2));
    expect(await app.copies(web(1))).toEqual({ a: 2, b: 2, c: 2 });
    await app.ship(settings(1), web(1));
    expect([(await app.rollout()).revision, await isComplete(app)]).toEqual([3, 'True']);
    await app.ship(settings(2), web('broken'));
    await app.restart();
    expect([await app.state(), await app.rollout()]).toMatchObject([
      'a1 b1 c1 | a1 b1 c1',
      { revision: 3, phase: 'Undone' },
    ]);
  });

  test('gives way to the next change, or to a resume', async () => {
    const app = await undone();
    await app.steer('resumed', (await app.rollout()).haltedAt);
    expect(await app.state()).toBe('abroken b1 c1 | a2 b1 c1');
    await app.steer('undo', '4/3');
    await app.ship(web(3));
    expect(await app.state()).toBe('a3 b3 c3 | a2 b2 c2');
  });

  test('follows a halt, if the policy says so', async () => {
    const app = await released([canary({ deadline: '10s' })], { spec: { undoOnHalt: true } });
    await app.ship(settings(2), web('broken'));
    await app.pass(10);
    expect([await app.state(), make.conditionIn(await app.policy(), 'Halted')]).toMatchObject([
      'a1 b1 c1 | a1 b1 c1',
      {
        status: 'True',
        reason: 'Undone',
        message: expect.stringContaining('revision 2 has been unhealthy on a for 10s'),
      },
    ]);
  });

  test('runs no Job again', async () => {
    const app = await startApp();
    await Promise.all(['a', 'b', 'c'].map((name) => app.reportJobs(name, finished('Complete'))));
    await app.ship(release([canary()]), everything(), settings(1), web(1), migration);
    await app.remove(migration);
    await app.pass(2);
    expect((await app.rollout()).revision).toBe(1);
    await app.ship(web('broken'));
    await app.steer('undo', '2/1');
    expect([await app.has(web(1)), await app.has(migration)]).toEqual(['a1 b1 c1', '']);
  });
});

describe('a failover', () => {
  const onTwo = { ...make.evenly, spreadConstraints: [{ spreadByField: 'cluster', minGroups: 2, maxGroups: 2 }] };

  test('goes ahead with the proved revision, and with what that needs', async () => {
    const policies = [make.policy('web', web(1), onTwo, { propagateDeps: true })];
    const app = await released([canary()], { policies, objects: [v1, web(1, v1)] });
    await app.apply(v2, web('broken', v2));
    await app.remove(v1);
    await app.pass(2);
    await app.taint('b', outage);
    expect([await app.state(v1), await app.has(v2)]).toEqual(['abroken c1 | a1 c1', 'a2']);
  });

  test('out of the first stage does not leave the rest of the release to vouch for it', async () => {
    const failover = { application: { decisionConditions: { tolerationSeconds: 30 } } };
    const policies = [
      make.policy('web', web(1), make.evenly, { propagateDeps: true, failover }),
      make.policy('settings', settings(1), {}),
    ];
    const app = await released([canary()], { policies });
    await app.ship(settings(2), web('broken'));
    await app.pass(60);
    expect([await app.state(), (await app.rollout()).phase]).toEqual(['b1 c1 | a2 b1 c1', 'Halted']);
  });

  test('nor does a new placement', async () => {
    const policies = [make.policy('web', web(1), {}), make.policy('settings', settings(1), {})];
    const app = await released([canary()], { policies });
    await app.ship(settings(2), web('broken'));
    await app.apply(make.policy('web', web(1), make.on('b', 'c')));
    expect([await app.state(), (await app.rollout()).phase]).toEqual(['b1 c1 | a2 b1 c1', 'Halted']);
  });
});

test('a Job of the release must complete, and a workload with no cluster holds it up', async () => {
  const app = await released();
  await app.ship(migration, settings(2));
  expect([await app.has(migration), await app.has(settings(1))]).toEqual(['a1', 'a2 b1 c1']);
  const large = labelled(make.deployment('shop', 'large', 500));
  await app.ship(make.policy('large', large, make.byRoom), large);
  await app.reportJobs('a', finished('Complete'));
  expect((await app.rollout()).clusters[0].unhealthy).toEqual(['deployment/large']);
});

test('an object that was already running joins with no revision, and leaves with no copy deleted', async () => {
  const extra = make.configMap('shop', 'extra', { value: '1' });
  const app = await released([canary({ requiresApproval: true })], {
    objects: [settings(1), web(1), extra],
    policies: [everything(), make.policy('extra', extra, {})],
  });
  const selecting = release([canary({ requiresApproval: true })], { resourceSelectors: [make.referenceTo(extra)] });
  await app.ship(selecting);
  expect([await app.has(extra), await app.rollout()]).toMatchObject(['a1 b1 c1', { revision: 1, phase: 'Complete' }]);
  await app.ship({ ...extra, data: { value: '2' } });
  expect(await app.has(extra)).toBe('a1 b1 c1');
  await app.ship(release([canary({ requiresApproval: true })]));
  expect(await app.has(extra)).toBe('a2 b2 c2');
});

test('a policy that is made again keeps what was proved', async () => {
  const app = await released([canary({ requiresApproval: true })]);
  await app.ship(settings(2), web('broken'));
  await app.apply({ ...release([canary({ requiresApproval: true })]), metadata: { namespace: 'shop', name: 'next' } });
  await app.remove(release([]));
  await app.pass(4);
  expect(await app.state()).toBe('a1 b1 c1 | a1 b1 c1');
});

test('a ClusterRolloutPolicy releases objects with no namespace too, by their Helm release', async () => {
  const app = await startApp();
  const annotations = { 'meta.helm.sh/release-name': 'addon', 'meta.helm.sh/release-namespace': 'shop' };
  const [role, agent] = [make.clusterRole('agent'), web('broken')].map((one) =>
    make.withMetadata(one, { annotations }),
  );
  const spec = { together: true, helmRelease: { name: 'addon', namespace: 'shop' }, stages: [canary()] };
  const policy = { ...release([]), kind: 'ClusterRolloutPolicy', metadata: { name: 'addon' }, spec };
  await app.ship(policy, make.clusterPolicy('role', role, {}), everything(), role, agent, settings(1));
  expect([await app.copies(role), await app.state()]).toEqual([{ a: true }, 'abroken | a1 b1 c1']);
  await app.ship(make.withMetadata(web(2), { annotations }));
  expect(await app.copies(role)).toEqual({ a: true, b: true, c: true });
});

describe.each([
  ['a release', release([canary()])],
  ['a workload by itself', make.rolloutPolicy('shop', web(1), canary())],
])('for %s', (_, policy) => {
  const image = make.override('image', web(1), make.replacing('/spec/template/spec/containers/0/image', 'app:broken'));

  test.each([web('broken'), image])('an edit of a $kind in the same apply as the policy is staged', async (edit) => {
    const app = await startApp();
    await app.create(everything(), settings(1), web(1));
    await app.whileStopped(policy, edit);
    await app.pass(2);
    expect(await app.has(web(1))).toBe('abroken b1 c1');
  });
});

describe('with no release', () => {
  const policy = make.rolloutPolicy('shop', web(1), canary({ soak: '1m', deadline: '10s' }));
  const steer = (app, what, value) =>
    app.edit(make.bindingOf(web(1)), ({ metadata }) => (metadata.annotations[`flotilla.dev/rollout-${what}`] = value));

  test.each([
    ['a policy of its own', everything()],
    ['propagateDeps', make.policy('web', web(1), {}, { propagateDeps: true })],
  ])('a deleted ConfigMap with %s stays while a revision needs it', async (_, propagation) => {
    const app = await startApp();
    await app.create(propagation, v1, web(1, v1), policy);
    await app.apply(v2, web('broken', v2));
    await app.remove(v1);
    await app.pass(4);
    expect(await app.state(v1)).toBe('abroken b1 c1 | a1 b1 c1');
    await app.apply(web(2, v2));
    await app.pass(60);
    expect(await app.state(v1)).toBe('a2 b2 c2 | ');
    await app.apply(web(1, v1));
    expect(await app.state(v1)).toBe('a1 b1 c1 | a1 b1 c1');
    await app.remove(web(1));
    await app.pass(4);
    expect([await app.has(v1), await app.binding(v1)]).toEqual(['', undefined]);
  });

  test('a revision that was undone does not start again until it is resumed', async () => {
    const app = await startApp();
    await app.create(everything(), settings(1), web(1), policy);
    await app.apply(web('broken'));
    await steer(app, 'undo', '2/1');
    await app.apply(web(1));
    await app.apply(web('broken'));
    const { phase, haltedAt } = (await app.binding(web(1))).status.rollout;
    expect([await app.has(web(1)), phase]).toEqual(['a1 b1 c1', 'Undone']);
    await steer(app, 'resumed', haltedAt);
    expect(await app.has(web(1))).toBe('abroken b1 c1');
  });

  test('a halt can undo it too', async () => {
    const app = await startApp();
    await app.create(everything(), settings(1), web(1), { ...policy, spec: { ...policy.spec, undoOnHalt: true } });
    await app.apply(web('broken'));
    await app.pass(10);
    await app.restart();
    expect([await app.has(web(1)), (await app.binding(web(1))).status.rollout.phase]).toEqual(['a1 b1 c1', 'Undone']);
  });
});
