import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { submitting, useStack } from './context.ts';

const { configMap, deployment, on, policy } = make;

export function adminQueries(currentStack) {
  const t = useStack(currentStack);
  const { admin, placed, schedule } = t;
  const namesIn = async (query) => (await admin(query)).items.map(({ name }) => name);

  test('bindings are found by cluster, policy, namespace and outcome, in pages', async () => {
    const web = deployment(t.ns, 'web', 2);
    await t.control.create(policy('web', web, on('member3')), policy('idle', configMap(t.ns, 'absent'), {}), web);
    await schedule(submitting(configMap(t.ns, 'a'), on('member1')));
    await schedule(submitting(configMap(t.ns, 'b'), on('nowhere')));
    const within = `bindings?namespace=${t.ns}`;
    await expect
      .poll(async () => (await admin(`bindings?policy=${t.ns}/web`)).items)
      .toMatchObject([
        {
          name: 'web-deployment',
          origin: 'policy',
          outcome: 'Success',
          observed: true,
          fullyApplied: true,
          clusters: [{ name: 'member3', replicas: 2, applied: true, health: 'Healthy' }],
        },
      ]);
    expect(await namesIn(`${within}&cluster=member1`)).toEqual(['a-configmap']);
    expect(await namesIn(`${within}&outcome=NoClusterFit`)).toEqual(['b-configmap']);

    const first = await admin(`${within}&limit=2`);
    expect([first.total, first.items.length]).toEqual([3, 2]);
    expect(await admin(`${within}&limit=2&continue=${first.continue}`)).toEqual({
      total: 3,
      items: [expect.objectContaining({ name: 'web-deployment' })],
    });

    expect((await admin(`policies?namespace=${t.ns}`)).items).toMatchObject([
      { name: 'idle', claimCount: 0, claims: [] },
      { name: 'web', claimCount: 1, claims: [make.referenceTo(web)] },
    ]);
    expect(await namesIn(`policies?namespace=${t.ns}&idle=true`)).toEqual(['idle']);
  });

  test('clusters show their room and what they hold, and the summary adds it all up', async () => {
    const member3 = async () => (await admin(`clusters?labelSelector=${t.ns}`)).items;
    await t.control.patch(make.cluster('member3'), { metadata: { labels: { [t.ns]: '' } } });
    const [[before], summary] = [await member3(), await admin('summary')];
    expect(before).toMatchObject({
      name: 'member3',
      ready: true,
      room: { allocatable: { cpu: '64' }, free: { cpu: '64', memory: '256Gi' } },
    });
    expect(summary).toMatchObject({ clusters: { total: 3, ready: 3 }, services: { unavailable: [] } });
    expect(await namesIn('clusters?ready=false')).toEqual([]);

    const web = deployment(t.ns, 'web', 5);
    await t.control.create(policy('web', web, on('member3')), web);
    await placed(web).toEqual({ member3: 5 });
    expect(await member3()).toMatchObject([
      { holds: { bindings: before.holds.bindings + 1, replicas: before.holds.replicas + 5 } },
    ]);
    const { total, replicas, byOutcome } = summary.bindings;
    expect(await admin('summary')).toMatchObject({
      policies: { total: summary.policies.total + 1 },
      bindings: { total: total + 1, replicas: replicas + 5, byOutcome: { Success: byOutcome.Success + 1 } },
    });
  });

  test('the api service previews a drain by itself', async () => {
    const web = deployment(t.ns, 'web', 4);
    await t.control.create(policy('web', web, { ...on('member1', 'member2'), ...make.evenly }), web);
    await placed(web).toEqual({ member1: 2, member2: 2 });
    const { plan } = await admin('preview?action=drain&cluster=member2');
    expect(plan.workloads.find(({ workload }) => workload.namespace === t.ns).clusters).toMatchObject([
      { name: 'member1', before: 2, after: 4 },
      { name: 'member2', change: 'remove' },
    ]);
  });

  test('each service shows its replica, its leases and its lag', async () => {
    const { items } = await admin('services');
    const leasesOf = ({ name, replicas }) => [name, replicas.map(({ leases }) => leases.length)];
    expect(Object.fromEntries(items.map(leasesOf))).toEqual({
      api: [1],
      autoscaler: [16],
      binding: [16],
      detector: [16],
      executor: [16],
      gateway: [1],
      interpreter: [0],
      network: [1],
      scheduler: [1],
      search: [16],
    });
    expect(new Set(items.map(({ replicas }) => replicas[0].instance)).size).toBe(10);
    await expect
      .poll(async () => (await admin('services')).items.map(({ replicas: [{ lag, queued }] }) => lag + queued))
      .toEqual(items.map(() => 0));
  });

  test('the OpenAPI document describes each query, its filters and its reply', async () => {
    const { paths } = await admin('openapi.json');
    expect(Object.keys(paths).sort()).toEqual(
      'actions affected all-policies bindings changes clusters console-link doctor explain explain-override explain-policy explain-rollout gateway multi-cluster-services pod pod-log pods policies preview quotas registries release revision revision-diff rollouts rotation search services session shared-services storage summary timeline workloads'
        .split(' ')
        .map((name) => `/admin/v1/${name}`),
    );
    const { parameters, responses } = paths['/admin/v1/bindings'].get;
    expect(parameters.map(({ name }) => name)).toEqual([
      'cluster',
      'namespace',
      'policy',
      'outcome',
      'observed',
      'limit',
      'continue',
    ]);
    expect(responses[200].content['application/json'].schema.properties.items.items.required).toContain(
      'observedGeneration',
    );
  });

  test.each([
    ['bindings?clutser=a', 400, 'unknown parameter "clutser"'],
    [
      'bindings?outcome=Fine',
      400,
      'outcome: must be one of Success, NoClusterFit, Unschedulable, QuotaExceeded, Pending',
    ],
    ['bindings?limit=0', 400, 'limit: must be >= 1'],
    ['bindings?observed=maybe', 400, 'observed: must be boolean'],
    ['policies?continue=nonsense', 400, 'continue: this is not a token'],
    ['clusters?labelSelector=a%20b', 400, 'labelSelector: cannot read'],
    ['absent', 404, 'nothing at /admin/v1/absent'],
    ['summary', 401, 'a valid bearer token or client certificate is required', { authorization: '' }],
  ])('%s is refused with %i', async (query, code, message, headers = {}) => {
    const reply = await t.control.raw('GET', `/admin/v1/${query}`, undefined, headers);
    expect([reply.code, JSON.parse(reply.text)]).toMatchObject([
      code,
      { kind: 'Status', message: expect.stringContaining(message) },
    ]);
  });
}
