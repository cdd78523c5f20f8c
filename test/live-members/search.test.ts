// Real API servers fill the cache, and their own RBAC decides what a tenant sees of it.
import { expect, onTestFinished, test } from 'vitest';
import { boundTo, proxyRole } from '../support/identity.ts';
import * as make from '../support/objects.ts';
import { cached, registry, searchRole, selecting } from '../support/search.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

test('pods of a Push and a Pull cluster are cached, and a tenant sees those that each member lets them', async () => {
  const [{ control, dispose }, ns] = [await startPushAndPull(), make.uniqueName()];
  onTestFinished(dispose);
  const members = Object.values(pushAndPull);
  onTestFinished(() => Promise.all(members.map((one) => one.remove(make.namespace(ns)))).then(() => undefined));
  const lastApplied = { 'kubectl.kubernetes.io/last-applied-configuration': '{"stringData":{"key":"hunter2"}}' };
  const metadata = { namespace: ns, name: 'key', annotations: lastApplied };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { key: 'hunter2' } };
  const [web, ann] = [make.deployment(ns, 'web', 1), { kind: 'User', name: `ann-${ns}` }];
  const reader = { ...make.clusterRole('reader'), kind: 'Role', metadata: { namespace: ns, name: 'reader' } };
  reader.rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }];
  const reading = make.roleBinding(ns, 'reader', ann.name);
  reading.roleRef.kind = 'Role';
  for (const member of members) await member.create(make.namespace(ns), web, secret, reader, reading);
  await control.create(registry('all', [selecting('v1', 'Pod'), selecting('v1', 'Secret', ns)]));
  await control.create(searchRole('search'), boundTo('search', ann), proxyRole('proxy'), boundTo('proxy', ann));

  const [pods, secrets] = ['pods', 'secrets'].map((plural) => `/api/v1/namespaces/${ns}/${plural}`);
  const asAnn = { 'impersonate-user': ann.name };
  const clustersIn = (path, headers) =>
    expect.poll(async () => (await cached(control, path, headers)).places?.map((place) => place.split('/')[0]));
  await clustersIn(`${pods}?fieldSelector=status.phase=Running`).toEqual(['member1', 'member2']);
  const { body: table } = await cached(control, pods, { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' });
  expect(table.rows[1].cells.slice(1, 5)).toEqual(['member2', '1/1', 'Running', 0]);
  await clustersIn(secrets).toEqual(['member1', 'member2']);
  expect((await cached(control, secrets)).text).not.toMatch(/hunter2|aHVudGVyMg|managedFields/);

  // The agent's impersonator has to be given its role first.
  const proxy = '/apis/cluster.karmada.io/v1alpha1/clusters/member2/proxy';
  await expect.poll(async () => (await control.raw('GET', proxy + pods, undefined, asAnn)).code).toBe(200);
  await clustersIn(pods, asAnn).toEqual(['member1', 'member2']);
  for (const path of [secrets, '/api/v1/pods']) {
    expect(await cached(control, path, asAnn)).toMatchObject({
      places: [],
      warnings: expect.arrayContaining(['the answer leaves out member1, member2 (you may not read this there)']),
    });
  }

  await pushAndPull.member2.remove(reading);
  await pushAndPull.member1.remove(web);
  await clustersIn(pods).toEqual(['member2']);
  await clustersIn(pods, asAnn).toEqual([]);
});
