import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { canary, everything, finished, labelled, migration, release, settings, startApp, web } from './app.ts';

const outage = { key: 'example.com/outage', effect: 'NoExecute' };
const withDependencies = make.policy('web', web(1), {}, { propagateDeps: true });

describe.each([
  ['a policy of its own', everything()],
  ['propagateDeps', withDependencies],
])('configuration with %s', (_, policy) => {
  test('comes before its workload, at first and at each edit, while scaling goes ahead', async () => {
    const app = await startApp();
    await app.stall('ConfigMap');
    await app.apply(policy, settings(1), web(1));
    expect(await app.state()).toBe(' | a1 b1 c1');
    await app.stall();
    await app.stall('ConfigMap');
    await app.apply(settings(2), { ...web(2), spec: { ...web(2).spec, replicas: 9 } });
    expect([await app.state(), await app.copies(web(1)), await app.waiting(web(1))]).toEqual([
      'a1 b1 c1 | a2 b2 c2',
      { a: 9, b: 9, c: 9 },
      'On a, b, c it waits for ConfigMap settings, which is not yet current',
    ]);
    await app.stall();
    expect(await app.state()).toBe('a2 b2 c2 | a2 b2 c2');
  });

  test('goes after its workload, even if it is deleted a moment before', async () => {
    const app = await startApp();
    await app.create(policy, settings(1), web(1));
    await app.stall('Deployment');
    await app.remove(settings(1));
    await app.remove(web(1));
    await app.pass(10);
    expect(await app.state()).toBe('a1 b1 c1 | a1 b1 c1');
    await app.stall();
    expect([await app.state(), await app.binding(settings(1))]).toEqual([' | ', undefined]);
  });

  test('can be deleted from under a workload that stays', async () => {
    const app = await startApp();
    await app.create(policy, settings(1), web(1));
    await app.remove(settings(1));
    await app.pass(2);
    expect(await app.state()).toBe('a1 b1 c1 | ');
  });
});

test('a copy that is evicted while it waits for its configuration still serves until its replacement is healthy', async () => {
  const app = await startApp();
  await app.stall('ConfigMap');
  await app.report('b', false);
  await app.create(make.policy('web', web(1), make.inOrder('a', 'b'), { propagateDeps: true }), settings(1), web(1));
  await app.taint('a', outage);
  await app.stall();
  expect(await app.state()).toBe('a1 b1 | a1 b1');
  await app.report('b', true);
  expect(await app.state()).toBe('b1 | b1');
});

test('configuration can be deleted and made again while a failover waits for its replacement', async () => {
  const app = await startApp();
  await app.report('b', false);
  await app.create(make.policy('web', web(1), make.inOrder('a', 'b'), { propagateDeps: true }), settings(1), web(1));
  await app.taint('a', outage);
  await app.remove(settings(1));
  await app.pass(2);
  await app.create(settings(2));
  expect(await app.state()).toBe('a1 b1 | a2 b2');
});

test('a new copy for a cluster that is down waits only for configuration that is still being deleted there', async () => {
  const app = await startApp();
  await app.create(everything(), settings(1));
  await app.answer('a', false, true);
  await app.remove(settings(1));
  await app.answer('b', false, true);
  await app.apply(settings(2), web(1));
  expect(await app.state()).toBe('b1 c1 | a1 b2 c2');
  await app.answer('a', true);
  expect(await app.state()).toBe('a1 b1 c1 | a2 b2 c2');
});

test('configuration that is missing, suspended or sent elsewhere holds nothing up', async () => {
  const app = await startApp();
  await app.stall('ConfigMap');
  await app.create(make.policy('web', web(1), {}), web(1));
  const suspension = { dispatchingOnClusters: { clusterNames: ['a'] } };
  await app.apply(make.policy('settings', settings(1), make.on('a', 'b'), { suspension }), settings(1), web(2));
  expect(await app.has(web(1))).toBe('a2 b1 c2');
});

test('a name that only an override gives is not sent along, and so is not waited for', async () => {
  const app = await startApp();
  const other = make.override('other', web(1), make.replacing('/spec/template/spec/volumes/0/configMap/name', 'other'));
  await app.create(withDependencies, other, settings(1), settings(1, 'other'), web(1));
  expect(await app.has(web(1))).toBe('a1 b1 c1');
});

test('a namespace comes before what is in it', async () => {
  const app = await startApp();
  const map = make.configMap('new', 'settings', { value: '1' });
  await app.stall('Namespace');
  await app.create(make.namespace('new'), make.policy('all', map, {}), map);
  expect(await app.has(map)).toBe('');
  await app.stall();
  expect(await app.has(map)).toBe('a1 b1 c1');
});

describe('flotilla.dev/after', () => {
  const later = (tag) => make.after(web(tag), 'job/migrate');

  test('waits on each cluster for a Job to complete there, and for the next Job of that name', async () => {
    const app = await startApp();
    await app.create(everything(), later(1));
    expect(await app.waiting(web(1))).toBe('On a, b, c it waits for Job migrate, which does not exist');
    await app.create(migration);
    await app.reportJobs('a', finished('Complete'));
    await app.reportJobs('b', finished('Failed'));
    expect([await app.has(web(1)), await app.waiting(web(1))]).toEqual([
      'a1',
      'On b it waits for Job migrate, which has failed. On c it waits for Job migrate, which has not completed',
    ]);
    await app.remove(migration);
    await app.pass(2);
    await app.apply(later(2));
    expect(await app.has(web(1))).toBe('a1');
    await Promise.all(['b', 'c'].map((name) => app.reportJobs(name, finished('Complete'))));
    await app.create(migration);
    expect(await app.has(web(1))).toBe('a2 b2 c2');
  });

  test('waits everywhere for a Job that runs in one place, and fails over once that has gone', async () => {
    const app = await startApp();
    await app.create(
      make.policy('job', migration, make.on('c')),
      make.policy('web', web(1), make.inOrder('a', 'b')),
      migration,
      later(1),
    );
    expect(await app.has(web(1))).toBe('');
    await app.reportJobs('c', finished('Complete'));
    await app.remove(migration);
    await app.pass(2);
    await app.taint('a', outage);
    expect(await app.has(web(1))).toBe('b1');
  });

  test('waits for a workload to be healthy on its latest edit', async () => {
    const app = await startApp();
    const db = (tag) => labelled(make.withImage(make.deployment('shop', 'db', 1), `db:${tag}`));
    await app.create(everything(), db(1), make.after(web(1), 'deploy/db'));
    await app.apply(db('broken'), make.after(web(2), 'deploy/db'));
    expect([await app.has(web(1)), await app.waiting(web(1))]).toEqual([
      'a1 b1 c1',
      'On a, b, c it waits for Deployment db, which is not healthy',
    ]);
    await app.apply(db(2));
    expect(await app.has(web(1))).toBe('a2 b2 c2');
  });

  test('says so if only a later stage has the Job', async () => {
    const app = await startApp();
    await app.ship(
      release([canary()]),
      make.policy('job', migration, make.on('b')),
      make.policy('web', web(1), {}),
      migration,
      later(1),
    );
    expect((await app.rollout()).clusters[0].unhealthy).toEqual([
      'deployment/web (waits for Job migrate, which its release has not yet sent to its clusters)',
    ]);
  });

  test.each([
    [false, 'true'],
    [true, undefined],
  ])(
    'waits for a copy to have really gone, unless it is preserved (%s)',
    async (preserveResourcesOnDeletion, awaitsExit) => {
      const app = await startApp();
      await app.create(make.policy('settings', settings(1), {}), settings(1));
      await app.create(
        make.policy('web', web(1), make.on('a'), { preserveResourcesOnDeletion }),
        make.after(web(1), 'cm/settings'),
      );
      await app.stall('Deployment');
      await app.remove(web(1));
      expect(await app.copies(web(1), (_, work) => work.metadata.annotations['flotilla.dev/await-exit'])).toStrictEqual(
        { a: awaitsExit },
      );
    },
  );

  test('does not keep a release from being undone', async () => {
    const app = await startApp();
    await Promise.all(['a', 'b', 'c'].map((name) => app.reportJobs(name, finished('Complete'))));
    await app.ship(release([canary()]), everything(), migration, later(1));
    await app.remove(migration);
    await app.pass(2);
    await app.ship(migration, later('broken'));
    expect([await app.has(web(1)), await app.has(migration)]).toEqual(['abroken b1 c1', 'a1']);
    await app.steer('undo', '2/1');
    expect([await app.has(web(1)), await app.has(migration)]).toEqual(['a1 b1 c1', 'a1']);
  });

  test.each([
    ['deployment/web', 'makes a cycle: configmap/settings comes after deployment/web comes after configmap/settings'],
    ['configmap/settings', 'makes a cycle: configmap/settings comes after configmap/settings'],
    ['migrate', '"migrate" must be KIND/NAME'],
    ['jbo/migrate', 'there is no kind "jbo"'],
  ])('%s is an error that says why', async (entries, message) => {
    const app = await startApp();
    await app.create(everything(), web(1), make.after(settings(1), entries));
    expect([await app.has(settings(1)), await app.waiting(settings(1))]).toEqual([
      '',
      expect.stringContaining(message),
    ]);
  });
});
