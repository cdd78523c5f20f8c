// "I applied it, and nothing happened."
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { apiAt } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';

const { byRoom, configMap, deployment, evenly, on, policy, withMetadata } = make;
const demo = useDemo();
const IMAGE = '/spec/template/spec/containers/0/image';

let control, ns, web;
beforeEach(() => {
  ({ control, ns } = demo);
  web = withMetadata(deployment(ns, 'web', 2), { labels: { tier: 'front' } });
});

const ask = (path, query, api = control) => api.call('GET', `/admin/v1/${path}?${new URLSearchParams(query)}`);
const explain = (api) => ask('explain', { kind: 'deploy', namespace: web.metadata.namespace, name: 'web' }, api);
const standing = async () => (await ask('workloads', { namespace: ns })).items[0];
const selecting = (selector, spec) =>
  policy('rule', web, {}, { resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment', ...selector }], ...spec });
const placing = (placement, spec) => control.create(web, policy('rule', web, placement, spec));
const delivered = (placement, spec) =>
  placing(placement, spec).then(() => demo.placed(web, Boolean).toMatchObject({ member1: true }));
const broken = () => control.create(make.override('image', web, make.replacing(IMAGE, 'app:broken')));
const saved = (...items) => {
  const file = join(demo.dataDir, `${make.uniqueName()}.json`);
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return file;
};

test.each([
  ['NotFound', /There is Deployment default\/web/, () => undefined],
  [
    'WrongApiVersion',
    /selects apiVersion extensions\/v1beta1, and the object is apps\/v1/,
    () => control.create(web, selecting({ apiVersion: 'extensions/v1beta1', name: 'web' })),
  ],
  [
    'WrongKind',
    /selects the kind deployment, not Deployment/,
    () => control.create(web, selecting({ kind: 'deployment', name: 'web' })),
  ],
  ['WrongName', /selects the name wev, not web/, () => control.create(web, selecting({ name: 'wev' }))],
  [
    'WrongLabels',
    /label tier=fornt, and the object has tier=front/,
    () => control.create(web, selecting({ labelSelector: { matchLabels: { tier: 'fornt' } } })),
  ],
  ['WrongNamespace', /selects in namespace \S+, and the object is in t/, () => control.create(web)],
  [
    'Excluded',
    /nothing is propagated from namespace kube-system/,
    () => control.create((web = withMetadata(web, { namespace: 'kube-system' }))),
  ],
  [
    'Released',
    /copies stay as they were/,
    () => delivered(on('member1')).then(() => control.remove(policy('rule', web))),
  ],
  [
    'PolicyNotReady',
    /waits for its dependentOverrides: \S+\/absent/,
    () => placing({}, { dependentOverrides: ['absent'] }),
  ],
  ['LazyPolicy', /takes effect at the next edit/, () => placing({}, { activationPreference: 'Lazy' })],
  ['OtherScheduler', /schedulerName is "mine"/, () => placing({}, { schedulerName: 'mine' })],
  ['NoClusterFit', /no cluster named membr2 \(did you mean member2\?\)/, () => placing(on('membr2'))],
  [
    'Unschedulable',
    /2 replicas, each with cpu 17, and its clusters have room for 0/,
    () => ((web = deployment(ns, 'web', 2, { cpu: '17' })), placing(byRoom)),
  ],
  ['ScaledToZero', /0 replicas/, () => ((web = deployment(ns, 'web', 0, { cpu: '1' })), placing(evenly))],
  ['ScaledToZero', /0 replicas/, () => ((web = deployment(ns, 'web', 0)), placing(evenly))],
  [
    'RenderFailed',
    /OverridePolicy \S+\/bad: .*there is no field "nothing"/,
    () => control.create(make.override('bad', web, make.replacing('/spec/nothing/here', 1))).then(() => placing({})),
  ],
  [
    'DispatchingSuspended',
    /Nothing is sent to member1/,
    () => placing(on('member1'), { suspension: { dispatching: true } }),
  ],
  [
    'AlreadyOnMember',
    /member1 already has.*conflictResolution: Overwrite/,
    () => demo.members.member1.create(web).then(() => placing(on('member1'))),
  ],
  [
    'RefusedByMember',
    /refused by member1: .*image: is required/,
    () => control.create(make.override('bad', web, make.replacing(IMAGE, ''))).then(() => placing(on('member1'))),
  ],
  [
    'NotHealthy',
    /on member1, but not healthy there: MinimumReplicasUnavailable/,
    () => broken().then(() => placing(on('member1'))),
  ],
  [
    'MissingDependency',
    /ConfigMap \S+\/settings, which is not sent to member1.*propagateDeps/,
    async () => {
      web = make.mounting(web, await control.create(configMap(ns, 'settings')));
      await broken().then(() => placing(on('member1')));
    },
  ],
  [
    'RolloutAwaitingApproval',
    /flotilla rollout approve deployment\/web/,
    async () => {
      await control.create(make.rolloutPolicy('web', web, { name: 'all', requiresApproval: true }));
      await delivered(on('member1')).then(broken);
    },
  ],
])('%s is named, with its cause', async (reason, cause, setUp) => {
  await setUp();
  const first = async () => {
    const [{ reason, message, advice }] = (await explain()).findings;
    return [reason, `${message} ${advice}`];
  };
  await expect.poll(first).toEqual([reason, expect.stringMatching(cause)]);
});

test('a template that nothing comes near has no policy, and is told what to write', async () => {
  await control.create(configMap(ns, 'lonely'));
  expect(await demo.run('explain', 'cm', 'lonely', '-n', ns)).toEqual([
    0,
    expect.stringMatching(/NoPolicy.*\n.*\n.*kind: ConfigMap, name: lonely/),
  ]);
});

test('the rivals, the clusters and the overrides are on one screen, from either side', async () => {
  await control.create(
    make.override('mirror', web, make.replacing(IMAGE, 'mirror/app', { clusterNames: ['member2'] })),
  );
  await delivered({ ...on('member1', 'member2'), ...evenly });
  await control.create(policy('late', web, {}, { priority: 5 }), policy('low', web, {}, { priority: -5 }));
  await expect
    .poll(async () =>
      (await demo.run('explain', 'deployment/web', '-n', ns))[1].replaceAll(ns, 'shop').replace(/ +/g, ' '),
    )
    .toMatch(
      [
        'deployment.apps/web in shop: Healthy',
        ' It is healthy on member1, member2.\n',
        'POLICY HOLDS WHY',
        'PropagationPolicy shop/late no the template is already claimed, and it does not preempt the holder',
        'PropagationPolicy shop/rule yes it holds the template',
        'PropagationPolicy shop/low no it has a lower priority',
      ].join('\n'),
    );
  expect((await explain()).clusters).toMatchObject([
    { name: 'member1', replicas: 1, copy: { state: 'Healthy', readyReplicas: 1, overrides: [] } },
    { name: 'member2', replicas: 1, copy: { overrides: ['mirror'] } },
    { name: 'member3', chosen: false, verdict: 'it did not match the placement cluster affinity constraint' },
  ]);
  const [, late] = await demo.run('explain', 'policy/late', '-n', ns, '-o', 'json');
  expect(JSON.parse(late).findings[0]).toMatchObject({
    reason: 'AlreadyClaimed',
    message: expect.stringContaining(`PropagationPolicy ${ns}/rule holds it`),
  });
});

test("a copy's replicas are what an override makes them, beside the share", async () => {
  await control.create(make.override('more', web, make.replacing('/spec/replicas', 5)));
  await placing({ ...on('member1'), ...evenly });
  await expect
    .poll(async () => (await explain()).clusters[0])
    .toMatchObject({ replicas: 2, copy: { state: 'Healthy', replicas: 5, readyReplicas: 5 } });
  await expect.poll(async () => (await standing()).clusters).toMatchObject([{ replicas: 5, readyReplicas: 5 }]);
});

test('an override that does not apply says why, from either side', async () => {
  const mirror = (targetCluster) => make.replacing(IMAGE, 'mirror/app', targetCluster);
  await control.create(
    make.override('applies', web, mirror()),
    make.override('elsewhere', web, mirror({ clusterNames: ['membr1'] })),
    make.override('typo', deployment(ns, 'wev'), mirror()),
  );
  await delivered(on('member1'));
  expect((await demo.run('explain', 'deploy/web', '-n', ns))[1]).toMatch(
    /OVERRIDE NOT APPLIED +WHY\n.*elsewhere +.*none of its rules targets member1\n.*typo +it selects the name wev, not web\n/,
  );
  expect(await demo.run('explain', 'op/elsewhere', '-n', ns)).toEqual([
    0,
    expect.stringMatching(/Blocked \(NoClusterTargeted\)[^]*did you mean member1\?/),
  ]);
  const firstOf = async (name) => (await ask('explain-override', { namespace: ns, name })).findings[0];
  await expect.poll(() => firstOf('applies')).toMatchObject({ message: 'It selects 1 template, and changes 1.' });
  expect(await firstOf('typo')).toMatchObject({ reason: 'WrongName' });
});

test('a namespace is everywhere with no policy, unless it opts out', async () => {
  const explained = (name) => ask('explain', { kind: 'ns', name });
  await expect
    .poll(() => explained(ns))
    .toMatchObject({
      state: 'Healthy',
      policies: [],
      clusters: ['member1', 'member2', 'member3'].map((name) => ({ name, copy: { state: 'Healthy' } })),
    });
  const labels = { 'namespace.karmada.io/skip-auto-propagation': 'true' };
  await control.create(withMetadata(make.namespace(`${ns}-own`), { labels }));
  expect((await explained(`${ns}-own`)).findings).toMatchObject([
    { reason: 'Excluded', message: expect.stringContaining('skip-auto-propagation') },
  ]);
});

test('a policy that waits for an override is told of that, and not to preempt', async () => {
  await placing({}, { dependentOverrides: ['absent'] });
  await expect.poll(async () => (await explain()).findings[0].reason).toBe('PolicyNotReady');
  expect((await ask('explain-policy', { namespace: ns, name: 'rule' })).findings).toMatchObject([
    { reason: 'PolicyNotReady', advice: 'Create them, or take them out of dependentOverrides.' },
  ]);
});

describe('status agrees with explain', () => {
  const reasons = async () => [(await standing()).reason, (await explain()).findings[0].reason];

  test.each([
    ['member1', 'DispatchingSuspended'],
    ['member3', 'Healthy'],
  ])('on a workload on member1, with %s suspended: %s', async (name, reason) => {
    await placing(on('member1'), { suspension: { dispatchingOnClusters: { clusterNames: [name] } } });
    await expect.poll(reasons).toEqual([reason, reason]);
  });

  test('on a workload whose cluster is down', async () => {
    const [directory, member] = [temporaryDirectory(), await simulatedMember()];
    const hasty = await up(directory.path, [
      '--cluster-status-update-frequency=200ms',
      '--cluster-failure-threshold=0s',
    ]);
    onTestFinished(() => hasty.stop().then(directory.remove));
    control = hasty.control;
    await control.create(make.namespace(ns), ...make.joining('east', member));
    await placing(on('east'));
    await expect.poll(reasons).toEqual(['Healthy', 'Healthy']);
    await member.stop();
    await expect.poll(reasons).toEqual(['ClusterNotReady', 'ClusterNotReady']);
  });
});

test("a tenant is told nothing of other namespaces, and the console's link changes nothing", async () => {
  await control.create(web, make.roleBinding(ns, 'view', ns));
  const tenant = apiAt({ ...control, token: (await demo.run('token', 'create', ns))[1] });
  expect([(await explain()).policies.length > 0, await explain(tenant)]).toMatchObject([
    true,
    { policies: [], findings: [{ reason: 'NoPolicy' }] },
  ]);
  for (const [path, query] of [
    ['explain', { kind: 'deploy', name: 'web' }],
    ['explain', { kind: 'secret', namespace: ns, name: 'a' }],
    ['explain-policy', { namespace: 'default', name: 'web' }],
    ['explain-override', { namespace: 'default', name: 'web' }],
    ['affected', { kind: 'PropagationPolicy', namespace: 'default', name: 'web' }],
    ['workloads'],
    ['state'],
  ]) {
    await expect(ask(path, query, tenant)).rejects.toMatchObject({ code: 'Forbidden' });
  }

  const token = demo.consoleLink.split('token=')[1];
  const onlooker = apiAt({ ...control, token });
  await expect(onlooker.create(configMap(ns, 'a'))).rejects.toMatchObject({ code: 'Forbidden' });
  await expect(onlooker.list({ apiVersion: 'v1', kind: 'Secret' })).rejects.toMatchObject({ code: 'Forbidden' });
  await expect(explain(apiAt({ ...control, token: token.replace('console-1', 'console-2') }))).rejects.toMatchObject({
    code: 'Unauthorized',
  });
  expect(
    (
      await fetch(new URL('/api/v1/namespaces', demo.consoleLink), {
        headers: { authorization: `Bearer ${control.token}` },
      })
    ).status,
  ).toBe(404);
});

describe('the commands', () => {
  test('status counts the workloads, and names those in trouble', async () => {
    await placing(on('nowhere'));
    await demo.binding(web, (one) => one?.status?.schedulerObservedGeneration).toBeDefined();
    expect(await demo.run('status', '-n', ns)).toEqual([
      0,
      expect.stringMatching(
        /member3 +Ready[^]*1 workload in \S+: 1 Blocked[^]*deployment.apps\/web +Blocked +0\/3 clusters/,
      ),
    ]);
  });

  test('apply --wait shows each cluster, and fails with the cause', async () => {
    const rule = policy('rule', web, { ...on('member1', 'member2'), ...evenly });
    const [code, output] = await demo.run('apply', '--wait', '-f', saved(web, rule, configMap(ns, 'stays')));
    expect([code, output]).toEqual([0, expect.stringMatching(/web on member2: Healthy \(1\/1\)[^]*is healthy.$/)]);
    expect(
      await demo.run('apply', '--wait', '--timeout', '1s', '-f', saved(policy('rule', web, on('nowhere')))),
    ).toEqual([1, expect.stringMatching(/timed out\n.*no cluster named nowhere/)]);
    expect(await demo.run('apply', '--wait', '-f', saved(deployment(ns, 'unwanted', 1)))).toEqual([
      1,
      expect.stringMatching(/by itself\n.*No policy selects it/),
    ]);
  });

  test('apply --wait judges what an override changes, and never by its earlier health', async () => {
    await delivered(on('member1'));
    await expect.poll(async () => (await explain()).state).toBe('Healthy');
    const file = saved(make.override('image', web, make.replacing(IMAGE, 'app:broken')));
    const [code, output] = await demo.run('apply', '--wait', '--timeout', '1s', '-f', file);
    expect([code, output]).toEqual([1, expect.stringMatching(/timed out\n +deployment.apps\/web: /)]);
    expect(output).not.toContain('Healthy');
  });

  test('an edit is never explained by the health of what it replaces', async () => {
    await delivered(on('member1'));
    await expect.poll(async () => (await explain()).state).toBe('Healthy');
    await control.patch(web, { spec: { template: { spec: { containers: [{ name: 'main', image: 'app:broken' }] } } } });
    const seen = new Set();
    await expect.poll(async () => seen.add((await explain()).clusters[0].copy.state)).toContain('Unhealthy');
    expect(seen).not.toContain('Healthy');
  });

  test('apply --wait fails for a Service or a CronJob that no policy selects', async () => {
    expect(
      await demo.run('apply', '--wait', '-f', saved(make.service(ns, 'web'), make.cronJob(ns, 'nightly'))),
    ).toEqual([
      1,
      expect.stringMatching(/by itself\n +service\/web: No policy selects it.*\n +cronjob.batch\/nightly: No policy/),
    ]);
  });

  test("kubectl's ways of writing flags and kinds are taken", async () => {
    await control.create(web);
    const [, explained] = await demo.run(`-n=${ns}`, 'explain', 'deployments.v1.apps/web', '-o=json');
    expect(JSON.parse(explained).workload).toEqual(make.referenceTo(web));
    const map = configMap(ns, 'trial');
    expect([await demo.run('apply', '--dry-run=server', '-f', saved(map)), await control.get(map)]).toEqual([
      [0, 'configmap/trial created (dry run)'],
      undefined,
    ]);
  });

  test('apply prints no control character, and points at the line of a kind that it does not know', async () => {
    const file = join(demo.dataDir, `${ns}.yaml`);
    const role = make.clusterRole(`${ns}\u001b[2J`);
    writeFileSync(file, `apiVersion: v1\nmetadata: {name: a}\nkind: "Confg\\e[2J"\n---\n${JSON.stringify(role)}`);
    const [code, output] = await demo.run('apply', '--dry-run', '-f', file);
    expect([code, output]).toEqual([1, expect.stringContaining(`${file}:3: `)]);
    expect(output).toContain(`${ns} [2J created`);
    expect(output).not.toContain('\u001b');
  });

  test.each([
    [['explain', 'deploymnet/web'], 'there is no kind "deploymnet" here; did you mean deployment?'],
    [['explain', 'web'], 'name the workload as KIND/NAME, such as deployment/web, not "web"'],
    [['explain', 'policy/none'], 'there is no policy "default/none"'],
    [['logs', 'deploy/none'], 'there is no deploy "default/none" that a policy propagates'],
    [['plan'], 'give -f, or --without-cluster, or both'],
    [['plan', '--without-cluster', 'none'], '--without-cluster: there is no cluster "none"'],
  ])('%s is refused in one line', async (words, message) => {
    expect(await demo.run(...words)).toEqual([1, `error: ${message}`]);
  });

  test("pods and logs come from every cluster, and one's failure hides no other's", async () => {
    const pod = {
      metadata: { namespace: ns, name: 'web-1' },
      spec: { containers: [{ name: 'main' }] },
      status: { phase: 'Running', containerStatuses: [{ ready: true, restartCount: 3 }] },
    };
    const asked = [];
    const member = createServer(({ url }, reply) => {
      asked.push(url);
      if (url.includes('/log?')) reply.end('one\n\nthree');
      else {
        reply
          .writeHead(url.includes(ns) ? 200 : 404, { 'content-type': 'application/json' })
          .end(JSON.stringify({ items: [pod] }));
      }
    });
    await once(member.listen(0, '127.0.0.1'), 'listening');
    const [secret, cluster] = make.joining('kubelets', {
      server: `http://127.0.0.1:${member.address().port}`,
      token: 't',
      ca: '',
    });
    onTestFinished(() => control.remove(cluster).then(() => member.close().closeAllConnections()));
    await control.create(secret, cluster);
    await delivered(on('member1'));

    const both = ['deploy/web', '-n', ns, '--cluster', 'kubelets', '--cluster', 'absent'];
    const [code, output] = await demo.run('pods', ...both);
    expect([code, output]).toEqual([1, expect.stringMatching(/kubelets +web-1 +1\/1 +Running +3/)]);
    expect(output).toContain('error: absent: clusters.cluster.karmada.io "absent" not found');
    expect(await demo.run('logs', ...both.slice(0, -2), '--tail', 3)).toEqual([
      0,
      '[kubelets/web-1] one\n[kubelets/web-1] \n[kubelets/web-1] three',
    ]);
    await demo.run('logs', ...both.slice(0, -2), '--tail=-1');
    expect(asked).toEqual(
      expect.arrayContaining([
        `/api/v1/namespaces/${ns}/pods?labelSelector=app%3Dweb`,
        `/api/v1/namespaces/${ns}/pods/web-1/log?container=main&tailLines=3`,
        `/api/v1/namespaces/${ns}/pods/web-1/log?container=main`,
      ]),
    );
  });
});
