import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { imageOf, startRig } from './rig.ts';

const { deployment, evenly, on, policy, rolloutPolicy } = make;
const web = deployment('shop', 'web', 6);
const outage = { key: 'example.com/outage', effect: 'NoExecute' };
const IMAGE = '/spec/template/spec/containers/0/image';
const canary = (more) => ({ name: 'canary', ...on('a'), ...more });

async function staged(stages, placement = evenly, spec) {
  const rig = await startRig();
  await rig.create(web, policy('web', web, placement, spec), rolloutPolicy('web', web, ...stages));
  return {
    ...rig,
    /** The tag on each cluster, as in `a2 b1`. */
    tags: async () =>
      Object.entries(await rig.copies(web, imageOf))
        .map(([name, image]) => name + image.split(':')[1])
        .join(' '),
    rollout: async () => (await rig.binding(web)).status.rollout,
    send: (tag) => rig.edit(web, ({ spec }) => (spec.template.spec.containers[0].image = `app:${tag}`)),
    scale: (replicas) => rig.edit(web, ({ spec }) => (spec.replicas = replicas)),
    steer: (what, value) =>
      rig.edit(make.bindingOf(web), ({ metadata }) => (metadata.annotations[`flotilla.dev/rollout-${what}`] = value)),
  };
}

test('a change soaks, waits for approval, and takes one cluster at a time, across restarts', async () => {
  const rig = await staged([canary({ soak: '5m' }), { name: 'rest', maxConcurrent: 1, requiresApproval: true }]);
  const state = async () => `${(await rig.rollout()).phase}: ${await rig.tags()}`;
  expect(await state()).toBe('Complete: a1 b1 c1');
  await rig.send(2);
  await rig.pass(200);
  await rig.restart();
  await rig.pass(99);
  expect(await state()).toBe('Soaking: a2 b1 c1');
  expect(make.conditionIn(await rig.binding(web), 'FullyApplied').message).toBe('The rollout has not yet reached b, c');
  await rig.pass(1);
  await rig.steer('approved', '1/rest');
  expect(await state()).toBe('AwaitingApproval: a2 b1 c1');
  await rig.report('b', false);
  await rig.steer('approved', '2/rest');
  await rig.restart();
  expect(await state()).toBe('Progressing: a2 b2 c1');
  await rig.report('b', {});
  expect(await state()).toBe('Complete: a2 b2 c2');
  const revision = await rig.revision();
  await rig.restart();
  await rig.pass(900);
  expect(await rig.revision()).toBe(revision);
});

describe('a broken image', () => {
  test('stops at the first stage, halts, and is replaced by its cure', async () => {
    const rig = await staged([canary({ deadline: '2m' })]);
    await rig.send('broken');
    await rig.pass(119);
    expect((await rig.rollout()).phase).toBe('Progressing');
    await rig.pass(1);
    expect([await rig.tags(), await rig.rollout()]).toMatchObject([
      'abroken b1 c1',
      { phase: 'Halted', message: 'Stage canary: revision 2 has been unhealthy on a for 2m' },
    ]);
    await rig.send(3);
    expect(await rig.tags()).toBe('a3 b3 c3');
  });

  test('does not pass for healthy while an old pod still serves', async () => {
    const rig = await staged([canary()]);
    await rig.report('a', { replicas: 3, updatedReplicas: 2, readyReplicas: 2 });
    await rig.send(2);
    expect(await rig.tags()).toBe('a2 b1 c1');
  });

  test('does not hold up scaling, and is not leaked by it', async () => {
    const rig = await staged([canary()]);
    await rig.send('broken');
    await rig.scale(9);
    expect([await rig.copies(web), await rig.tags(), (await rig.rollout()).revision]).toEqual([
      { a: 3, b: 3, c: 3 },
      'abroken b1 c1',
      2,
    ]);
  });

  test('does not hold up a failover, and is not leaked by it', async () => {
    const rig = await staged([canary()], {
      ...evenly,
      spreadConstraints: [{ spreadByField: 'cluster', minGroups: 2, maxGroups: 2 }],
    });
    await rig.send('broken');
    await rig.taint('b', outage);
    expect([await rig.tags(), await rig.copies(web)]).toEqual(['abroken c1', { a: 3, c: 3 }]);
  });

  test('does not get past its stage by failing over out of it', async () => {
    const failover = { application: { decisionConditions: { tolerationSeconds: 30 } } };
    const rig = await staged([canary()], evenly, { propagateDeps: true, failover });
    await rig.send('broken');
    await rig.pass(60);
    expect([await rig.tags(), (await rig.rollout()).phase]).toEqual(['b1 c1', 'Halted']);
  });

  test('is not sent on by the next edit while its stage is drained, unless someone says so', async () => {
    const rig = await staged([canary()], {});
    await rig.send('broken');
    await rig.taint('a', outage);
    await rig.edit(web, ({ metadata }) => (metadata.labels.more = 'yes'));
    expect([await rig.tags(), (await rig.rollout()).message]).toEqual([
      'b1 c1',
      'Stage canary cannot try revision 3, since the workload was moved off a. A resume skips the stage',
    ]);
    await rig.send(2);
    await rig.steer('resumed', (await rig.rollout()).haltedAt);
    expect(await rig.tags()).toBe('b2 c2');
  });

  test('is not sent on by the resume of a halt that came before its stage was drained', async () => {
    const rig = await staged([canary()], {});
    await rig.send('broken');
    await rig.pass(700);
    await rig.taint('a', outage);
    await rig.steer('resumed', (await rig.rollout()).haltedAt);
    expect([await rig.tags(), await rig.rollout()]).toMatchObject([
      'b1 c1',
      { phase: 'Halted', resumeSkips: 'canary', message: expect.stringContaining('A resume skips the stage') },
    ]);
    await rig.steer('resumed', (await rig.rollout()).haltedAt);
    expect(await rig.tags()).toBe('bbroken cbroken');
  });

  test('is not proved by a spell with no replicas', async () => {
    const rig = await staged([canary()], {});
    await rig.send('broken');
    await rig.scale(0);
    await rig.pass(700);
    await rig.scale(2);
    expect([await rig.tags(), (await rig.rollout()).phase]).toEqual(['abroken b1 c1', 'Progressing']);
  });

  test.each([
    [{}, { a: 6, c: 6 }],
    [make.byRoom, { a: 2, c: 4 }],
  ])("neither stalls another cluster's drain nor is given its replicas (%#)", async (placement, shares) => {
    const rig = await staged([canary()], placement);
    await rig.send('broken');
    await rig.taint('b', outage);
    expect(await rig.copies(web)).toEqual(shares);
  });

  test('is undone everywhere at once by the old template, and staged again if it comes back', async () => {
    const rig = await staged([{ name: 'canary', ...on('a', 'b'), requiresApproval: true }]);
    await rig.send('broken');
    await rig.steer('approved', '2/canary');
    await rig.steer('paused', 'true');
    await rig.send(1);
    expect([await rig.tags(), (await rig.rollout()).history.at(-1).cause]).toEqual(['a1 b1 c1', 'back to revision 1']);
    await rig.steer('paused', undefined);
    await rig.send('broken');
    expect([await rig.tags(), (await rig.rollout()).phase]).toEqual(['a1 b1 c1', 'AwaitingApproval']);
  });
});

test('what a held-back change would need does not hold up scaling', async () => {
  const rig = await staged([canary()], make.byRoom);
  await rig.steer('paused', 'true');
  await rig.edit(web, ({ spec }) => (spec.template.spec.containers[0].resources = { requests: { cpu: '100' } }));
  await rig.scale(9);
  expect(await rig.copies(web)).toEqual({ a: 3, b: 3, c: 3 });
});

test('a halt lasts until it is lifted, even if the stage recovers', async () => {
  const rig = await staged([canary()]);
  await rig.report('a', false);
  await rig.send(2);
  await rig.pass(600);
  await rig.report('a', {});
  expect(await rig.tags()).toBe('a2 b1 c1');
  await rig.steer('resumed', (await rig.rollout()).haltedAt);
  expect(await rig.tags()).toBe('a2 b2 c2');
});

test('an earlier stage that sickens stops the later ones', async () => {
  const rig = await staged([canary(), { name: 'second', ...on('b'), soak: '1m' }]);
  await rig.send(2);
  await rig.report('a', false);
  await rig.pass(120);
  expect(await rig.tags()).toBe('a2 b2 c1');
  await rig.report('a', {});
  expect(await rig.tags()).toBe('a2 b2 c2');
});

test('a second change starts over, and later clusters keep what they had', async () => {
  const rig = await staged([canary(), { name: 'second', ...on('b'), soak: '1h' }]);
  await rig.send(2);
  await rig.send('broken');
  await rig.scale(3);
  expect([await rig.tags(), await rig.copies(web)]).toEqual(['abroken b2 c1', { a: 1, b: 1, c: 1 }]);
});

test('a pause holds a change, and deleting the policy lets it go', async () => {
  const rig = await staged([canary()]);
  await rig.steer('paused', 'true');
  await rig.send(2);
  expect(await rig.tags()).toBe('a1 b1 c1');
  await rig.remove(rolloutPolicy('web', web));
  expect([await rig.tags(), await rig.rollout()]).toEqual(['a2 b2 c2', undefined]);
});

test('a change that also takes the selecting label off is still staged', async () => {
  const rig = await staged([canary()]);
  await rig.edit(web, ({ metadata }) => (metadata.labels.staged = 'yes'));
  await rig.edit(rolloutPolicy('web', web), ({ spec }) => {
    spec.resourceSelectors = [
      { apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: { matchLabels: { staged: 'yes' } } },
    ];
  });
  await rig.edit(web, ({ metadata, spec }) => {
    delete metadata.labels.staged;
    spec.template.spec.containers[0].image = 'app:broken';
  });
  expect(await rig.tags()).toBe('abroken b1 c1');
});

describe('an override', () => {
  const override = (tag) => make.override('image', web, make.replacing(IMAGE, `app:${tag}`));

  test('is staged too, and an undo sets it aside until it is edited', async () => {
    const rig = await staged([canary()]);
    await rig.create(override('broken'));
    expect(await rig.tags()).toBe('abroken b1 c1');
    await rig.steer('undo', '2/1');
    await rig.send(2);
    expect([await rig.tags(), (await rig.rollout()).overridesUndone]).toEqual(['a2 b2 c2', true]);
    await rig.edit(override(), (draft) => (draft.spec = override(3).spec));
    expect(await rig.tags()).toBe('a3 b3 c3');
  });

  test('that cannot be applied halts at the first stage', async () => {
    const rig = await staged([canary({ deadline: '1m' })]);
    await rig.create(make.override('image', web, make.replacing('/spec/nothing/here', 1)));
    await rig.pass(90);
    expect([(await rig.rollout()).phase, make.conditionIn(await rig.binding(web), 'Rendered').message]).toEqual([
      'Halted',
      expect.stringContaining('for a: OverridePolicy shop/image'),
    ]);
  });

  test('of another workload is no change', async () => {
    const rig = await staged([canary()]);
    const other = override(2);
    other.spec.resourceSelectors = [
      { apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: { matchLabels: { a: 'b' } } },
    ];
    await rig.create(other);
    expect((await rig.rollout()).revision).toBe(1);
  });
});

test('what a held-back copy needs stays with it', async () => {
  const rig = await staged([canary({ soak: '1m' })], evenly, { propagateDeps: true });
  const [old, next] = ['old', 'next'].map((name) => make.configMap('shop', name));
  const mount = (map) => rig.edit(web, (draft) => (draft.spec = make.mounting(web, map).spec));
  await rig.create(old, next);
  await mount(old);
  await rig.pass(60);
  await mount(next);
  expect(await rig.copies(old)).toEqual({ a: true, b: true, c: true });
  await rig.pass(60);
  expect(await rig.copies(old)).toEqual({});
});

test('a few revisions are kept, and among them the last that was completed', async () => {
  const rig = await staged([canary({ soak: '1h' })]);
  for (let tag = 2; tag < 12; tag++) await rig.send(tag);
  expect((await rig.rollout()).history.map(({ revision }) => revision)).toEqual([1, 6, 7, 8, 9, 10, 11]);
});

test.each([
  [[{ name: 'a' }, canary()], 'stages[0].clusterAffinity: is required'],
  [[canary(), canary()], 'stages[1].name: is used twice'],
  [[canary({ soak: '5' })], 'stages[0].soak: must be a duration'],
  [[canary({ maxConcurrent: 0 })], 'must be at least 1'],
  [[], 'spec.stages: needs at least one'],
])('bad stages are refused (%#)', async (stages, message) => {
  await expect(staged(stages)).rejects.toThrow(message);
});
