import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { apiAt, copiesOn } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { demo as startDemo, flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

const { byRoom, configMap, deployment, evenly, inOrder, on, policy } = make;
const demo = useDemo(() => startDemo('--resource-eviction-rate', 50));
const IMAGE = '/spec/template/spec/containers/0/image';
const imageOf = (copy) => copy.spec?.template.spec.containers[0].image;

let control, ns;
beforeEach(() => void ({ control, ns } = demo));

function saved(...items) {
  const file = join(demo.dataDir, `${make.uniqueName()}.json`);
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return file;
}

async function plan(...args) {
  const [code, output] = await demo.run('plan', '-o', 'json', ...args);
  return { code, ...JSON.parse(output) };
}

const running = (object) => copiesOn(demo.members, object, (copy) => [copy.spec?.replicas, imageOf(copy)]);

/** Holds the plan against what the members have before and after it is carried out. */
async function expectAsPlanned(objects, args, carryOut) {
  const before = await Promise.all(objects.map(running));
  const { workloads } = await plan(...args);
  expect(await Promise.all(objects.map(running))).toEqual(before);
  const expected = objects.map((object, index) => {
    const { kind, metadata } = object;
    const { clusters } =
      workloads.find(
        ({ workload }) => workload.kind === kind && workload.name === metadata.name && workload.namespace === ns,
      ) ?? {};
    const copies = clusters
      ?.filter(({ change }) => change !== 'remove')
      .map(({ name, after, differences }) => {
        const image =
          differences.find(({ path }) => path.endsWith('.image'))?.after ?? before[index][name]?.[1] ?? imageOf(object);
        return [name, [after, image]];
      });
    return copies ? Object.fromEntries(copies) : before[index];
  });
  expect(expected).not.toEqual(before);
  await carryOut();
  await expect.poll(() => Promise.all(objects.map(running))).toEqual(expected);
}

test('what it shows is what applying then does, and what a drain then does', async () => {
  const map = configMap(ns, 'settings');
  // Odd replicas on equal clusters, where only a tie-break decides.
  const odd = [...'abcdef'].map((name) => deployment(ns, name, 4));
  const [roomy, follower] = [
    deployment(ns, 'roomy', 11, { cpu: '1' }),
    make.mounting(deployment(ns, 'follower', 1), map),
  ];
  const all = [map, ...odd, roomy, follower];
  const apply = async (file) => expectAsPlanned(all, ['-f', file], () => demo.run('apply', '--wait', '-f', file));
  await apply(
    saved(
      ...all,
      policy('odd', odd[0], evenly, { resourceSelectors: odd.map(make.referenceTo) }),
      policy('roomy', roomy, byRoom),
      policy('follower', follower, inOrder('member1', 'member3'), { propagateDeps: true }),
    ),
  );
  await apply(
    saved(
      deployment(ns, 'roomy', 7, { cpu: '1' }),
      policy('usurper', odd[1], on('member2'), { priority: 1, preemption: 'Always' }),
      make.override('mirror', odd[0], make.replacing(IMAGE, 'mirror/app', { clusterNames: ['member3'] })),
    ),
  );
  onTestFinished(() => demo.run('uncordon', 'member1'));
  await expectAsPlanned(
    all.filter((one) => one !== roomy),
    ['--without-cluster', 'member1'],
    () => demo.run('drain', 'member1'),
  );
});

test('of new policies for one template, the best match gets it, in the plan and when applied', async () => {
  const [named, urgent] = ['named', 'urgent'].map((name) => deployment(ns, name, 1));
  await control.create(named, urgent);
  const file = saved(
    policy('all', named, on('member1'), { resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment' }] }),
    policy('by-name', named, on('member2'), { resourceSelectors: [named, urgent].map(make.referenceTo) }),
    policy('priority', urgent, on('member3'), { priority: 1 }),
  );
  await expectAsPlanned([named, urgent], ['-f', file], () => demo.run('apply', '-f', file));
  expect(await Promise.all([named, urgent].map(running))).toEqual([
    { member2: [1, 'app:1'] },
    { member3: [1, 'app:1'] },
  ]);
});

test('what cannot be placed gives exit code 3, and a file that would be refused 1', async () => {
  const web = deployment(ns, 'web', 1, { cpu: '17' });
  expect(await plan('-f', saved(web, policy('web', web, byRoom)))).toMatchObject({
    code: 3,
    workloads: [{ problem: { reason: 'Unschedulable' } }],
  });
  expect(await demo.run('plan', '-f', saved({ ...web, sepc: {} }))).toEqual([
    1,
    expect.stringMatching(/json:1: .*unknown field "sepc"/),
  ]);
  expect(await demo.run('plan', '-f', saved(configMap(ns, 'idle')))).toEqual([
    0,
    expect.stringMatching(
      /^Note: configmap\/idle in \S+: No policy selects it.*\n\nNothing would change on any cluster.$/,
    ),
  ]);
});

test("a Secret's change is shown without its values, and is not sent to who may not list it", async () => {
  const secret = (key) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: ns, name: 's' },
    stringData: { key },
  });
  await demo.run('apply', '--wait', '-f', saved(secret('hunter2'), policy('s', secret(), on('member2'))));
  expect((await plan('-f', saved(secret('hunter3')))).workloads[0].clusters[0].differences).toEqual([
    { path: 'data.key', before: '(secret)', after: '(secret)' },
  ]);

  const apiGroups = [
    'apps',
    'flotilla.dev',
    'apiextensions.k8s.io',
    'scheduling.k8s.io',
    ...['cluster', 'policy', 'work', 'config'].map((one) => `${one}.karmada.io`),
  ];
  const rules = [
    { apiGroups, resources: ['*'], verbs: ['list'] },
    { apiGroups: [''], resources: ['namespaces'], verbs: ['list'] },
  ];
  await control.create({ ...make.clusterRole(ns), rules }, make.roleBinding(undefined, ns, ns));
  const planner = apiAt({ ...control, token: (await demo.run('token', 'create', ns))[1] });
  const [theirs, whole] = await Promise.all(
    [planner, control].map(async (api) => (await api.raw('GET', '/admin/v1/state')).text),
  );
  expect([theirs, whole].map((text) => [text.includes(btoa('hunter2')), text.includes('caBundle')])).toEqual([
    [false, false],
    [true, false],
  ]);
  expect(JSON.parse(theirs.split('\n')[0]).hidden).toContain('secrets');
});

describe('offline', () => {
  const web = deployment('shop', 'web', 6, { cpu: '2' });
  const clusters = ['east', 'west'].map((name) => make.cluster(name, { syncMode: 'Push' }));
  async function offline(...args) {
    const command = flotilla(['plan', ...args], { KUBECONFIG: '/nowhere' });
    return [await command.exit, command.output().trim()];
  }

  test('a branch is compared with its base', async () => {
    const base = saved(...clusters, web, policy('web', web, { ...on('east'), ...evenly }));
    const branch = saved(
      policy('web', web, byRoom),
      make.override('mirror', web, make.replacing(IMAGE, 'mirror/app', { clusterNames: ['west'] })),
    );
    expect(await offline('--base', base, '-f', branch)).toEqual([0, expect.stringContaining('Nothing would change')]);
    expect(await offline('--base', base, '-f', branch, '-f', saved(policy('web', web, evenly)))).toEqual([
      0,
      [
        'deployment.apps/web in shop (policy shop/web)',
        '  ~ east  6 → 3 replicas (-3)',
        '  + west  0 → 3 replicas (+3)',
        '      spec.template.spec.containers[0].image: "app:1" → "mirror/app"',
        '',
        'Note: With no status.resourceSummary to go by, these are taken to have room for anything: east, west.',
        '',
        '1 workload would change; 3 replicas would start and 3 stop.',
      ].join('\n'),
    ]);
  });

  test('exported clusters bring their room along', async () => {
    const exported = saved(...(await control.list(clusters[0])));
    const sized = (replicas) => saved(deployment('shop', 'web', replicas, { cpu: '16' }), policy('web', web, byRoom));
    expect([
      (await offline('--offline', '-f', exported, '-f', sized(9)))[0],
      (await offline('--offline', '-f', exported, '-f', sized(10)))[0],
    ]).toEqual([0, 3]);
  });

  test('a Cluster that gives only its room is held to it, and a policy alone answers for what it holds', async () => {
    const small = { ...clusters[0], status: { resourceSummary: { allocatable: { cpu: '10' } } } };
    const base = saved(small, web, policy('web', web, byRoom));
    expect(await offline('--base', base, '-f', saved(policy('web', web, byRoom, { priority: 1 })))).toEqual([
      3,
      expect.stringMatching(/deployment.apps\/web in shop[^]*Unschedulable.* 5\b/),
    ]);
  });

  test('policies that would have no effect are told of, and one that waits is exit code 3', async () => {
    const [waiting, lazy] = ['waiting', 'lazy'].map((name) => deployment('shop', name, 1));
    const branch = saved(
      policy('waiting', waiting, {}, { dependentOverrides: ['absent'] }),
      policy('lazy', lazy, {}, { activationPreference: 'Lazy' }),
      policy('typo', deployment('shop', 'lazi'), {}),
    );
    const [code, output] = await offline('--base', saved(...clusters, waiting, lazy), '-f', branch, '-o', 'json');
    expect({ code, ...JSON.parse(output) }).toMatchObject({
      code: 3,
      workloads: [{ workload: { name: 'waiting' }, problem: { reason: 'PolicyNotReady' } }],
      notes: expect.arrayContaining([
        expect.stringMatching(/typo in shop: It selects nothing.*the name lazi, not lazy/),
        expect.stringMatching(/deployment.apps\/lazy in shop: .*next edit/),
      ]),
    });
  });

  test('overridden replicas, a suspension, a Namespace and what has no policy are all shown as they would be', async () => {
    const suspension = { dispatchingOnClusters: { clusterNames: ['west'] } };
    const branch = saved(
      make.namespace('new'),
      web,
      policy('web', web, evenly, { suspension }),
      make.override('more', web, make.replacing('/spec/replicas', 20, { clusterNames: ['east'] })),
      make.service('shop', 'web'),
      make.cronJob('shop', 'nightly'),
    );
    const [code, output] = await offline('--base', saved(...clusters), '-f', branch);
    expect([code, ...output.split('\n')]).toEqual(
      expect.arrayContaining([
        0,
        'namespace/new',
        '  + west',
        '  + east  0 → 20 replicas (+20); overridden from its share of 3',
        '  = west  dispatching is suspended, so nothing is sent',
        expect.stringMatching(/service\/web in shop.*: No policy selects it/),
        expect.stringMatching(/cronjob.batch\/nightly in shop.*: No policy selects it/),
        '2 workloads would change; 20 replicas would start and 0 stop.',
      ]),
    );
  });

  test('a new kind is divided by its own script, and a failure that leaves it nowhere is exit code 3', async () => {
    const args = ['--offline', '-f', saved(...clusters), '-f', 'examples/teach-a-kind'];
    expect(await offline(...args)).toEqual([
      0,
      expect.stringMatching(/pool.example.com\/workers.*\n.*east +0 → 3 replicas/),
    ]);
    expect(await offline(...args, '--without-cluster', 'east', '--without-cluster', 'west')).toEqual([
      3,
      expect.stringContaining('NoClusterFit'),
    ]);
  });
});
