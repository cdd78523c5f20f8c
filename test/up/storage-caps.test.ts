import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { collectionPath, copiesOn, pathTo } from '../support/api.ts';
import { demo } from '../support/flotilla.ts';
import { scrape, sumsBy } from '../support/metrics.ts';
import * as make from '../support/objects.ts';

let running, control, ns;
beforeAll(async () => void ({ control } = running = await demo('--namespace-max-objects', '5')));
afterAll(() => running.dispose());
beforeEach(() => control.create(make.namespace((ns = make.uniqueName()))).then(() => undefined));

const capping = (annotations) => control.patch(make.namespace(ns), { metadata: { annotations } });
const storage = async () => (await control.call('GET', `/admin/v1/storage?namespace=${ns}`)).items[0];
const OVER = /exceeded the storage cap/;

test('racing creates fill the cap exactly, and a dry run, a plan and the metrics tell of it', async () => {
  const secret = (index) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { namespace: ns, name: `s${index}` } });
  const outcomes = await Promise.allSettled(Array.from({ length: 20 }, (_, index) => control.create(secret(index))));
  expect(outcomes.filter(({ reason }) => reason?.code === 'Forbidden')).toHaveLength(15);
  expect(await storage()).toMatchObject({ used: { objects: 5 }, cap: { objects: 5 }, full: true });

  const map = make.configMap(ns, 'more');
  const message = `exceeded the storage cap of namespace "${ns}": it uses 5 of 5 objects, and ConfigMap "more" would add 1`;
  await expect(control.call('POST', `${collectionPath(map)}?dryRun=All`, map)).rejects.toThrow(message);
  const file = join(running.dataDir, 'more.json');
  writeFileSync(file, JSON.stringify(map));
  expect(await running.run('plan', '-f', file)).toEqual([1, expect.stringContaining(message)]);

  const metrics = await scrape(control);
  expect(sumsBy('namespace', 'flotilla_namespace_storage_used_ratio', metrics)[ns]).toBe(1);
  expect(sumsBy('measure', 'flotilla_storage_cap_refusals_total', metrics).objects).toBe(16);
  await capping({ 'flotilla.dev/max-objects': 'none' });
  await control.create(map);
});

test('a full namespace refuses growth by any route, and its workloads go on', async () => {
  const web = make.deployment(ns, 'web', 2);
  await control.create(web, make.policy('web', web, make.on('member1')));
  await expect.poll(() => copiesOn(running.members, web)).toEqual({ member1: 2 });
  await capping({ 'flotilla.dev/max-bytes': '1' });

  const event = {
    ...{ apiVersion: 'events.k8s.io/v1', kind: 'Event', metadata: { namespace: ns, name: 'note' } },
    ...{ eventTime: '2030-01-01T00:00:00.000000Z', reportingController: 'a.io/b', reportingInstance: 'c' },
    ...{ action: 'Note', reason: 'Note', type: 'Normal', regarding: make.referenceTo(web) },
  };
  const applied = JSON.stringify(make.withMetadata(web, { labels: { note: 'x' } }));
  const headers = { 'content-type': 'application/apply-patch+yaml' };
  expect((await control.raw('PATCH', `${pathTo(web)}?fieldManager=test`, applied, headers)).text).toMatch(OVER);
  const conditions = [{ type: 'Note', status: 'True', message: 'x'.repeat(5000) }];
  await expect(control.patch(web, { status: { conditions } }, '/status')).rejects.toThrow(OVER);
  await expect(control.create(event)).rejects.toThrow(OVER);
  const binding = {
    metadata: { namespace: ns, name: 'sent' },
    spec: { resource: make.referenceTo(make.configMap(ns, 'sent')), placement: make.on('member1') },
  };
  for (const dryRun of [true, false]) {
    await expect(running.schedule({ binding, dryRun })).rejects.toThrow(/^PERMISSION_DENIED: exceeded the storage cap/);
  }

  await control.patch(web, { spec: { replicas: 10 } }, '/scale');
  await control.patch(make.policy('web', web), { spec: { placement: make.on('member2') } });
  await expect.poll(() => copiesOn(running.members, web)).toEqual({ member2: 10 });
  await running.schedule({ binding: { metadata: make.bindingOf(web).metadata } });
  for (const tag of ['1', '2', '3']) {
    const image = web.spec.template.spec.containers[0].image.replace(/.$/, tag);
    await control.patch(web, { spec: { template: make.withImage(web, image).spec.template } });
  }
  expect(await control.list({ ...web, kind: 'ControllerRevision' })).toHaveLength(1);
  await control.remove(web);
});

test('the right to edit a namespace by name is not the right to change its cap', async () => {
  const rules = [{ apiGroups: [''], resources: ['namespaces'], resourceNames: [ns], verbs: ['patch', 'update'] }];
  await control.create({ ...make.clusterRole(ns), rules }, make.roleBinding(undefined, ns, 'ann'));
  const headers = { 'impersonate-user': 'ann', 'content-type': 'application/merge-patch+json' };
  const annotating = (annotations) =>
    control.raw('PATCH', pathTo(make.namespace(ns)), JSON.stringify({ metadata: { annotations } }), headers);
  await capping({ 'flotilla.dev/max-bytes': '1Mi' });

  const changes = [{ note: 'x' }, { 'flotilla.dev/max-bytes': null }, { 'flotilla.dev/max-objects': 'none' }];
  expect((await Promise.all(changes.map(annotating))).map(({ code }) => code)).toEqual([200, 403, 403]);
  await expect(capping({ 'flotilla.dev/max-bytes': 'lots' })).rejects.toMatchObject({ code: 'Invalid' });
});
