// Exports and imports with the real services around them, in virtual time.
import { expect, test } from 'vitest';
import { definitionNamed, serviceExport, serviceImport } from '../support/exports.ts';
import * as make from '../support/objects.ts';
import { addressesIn, sliceOf } from '../support/services.ts';
import { startWithSlices } from './network-rig.ts';
import { staysQuiet } from './rest.ts';
import { tainting } from './steps.ts';

const [exported, imported] = [serviceExport('shop', 'api'), serviceImport('shop', 'api')];
const derived = make.service('shop', 'derived-api');
const sendingExport = make.policy('export', exported, make.on('a', 'b'));
const BOTH_SIDES = [exported, sendingExport, imported, make.policy('import', imported, make.on('c'))];
const BOTH = { 'imported-a-api-1': ['10.1.0.1'], 'imported-b-api-1': ['10.2.0.1'] };

const byName = (slices) => Object.fromEntries(slices.map((one) => [one.metadata.name, addressesIn(one)]));

async function start(...objects) {
  const rig = await startWithSlices(objects);
  const { world, c } = rig;
  return {
    ...rig,
    received: () => byName(c.list('endpointslices')),
    stored: () => byName(world.list('EndpointSlice')),
    condition: (object, type) => make.conditionIn(world.get(object), type),
  };
}

test("the status is not the members', and neither rest nor a restart with an exporter down changes anything", async () => {
  const { world, network, a, c, pass, received, condition, events } = await start(...BOTH_SIDES);
  c.put('serviceimports', { ...c.list('serviceimports')[0], status: { clusters: [{ cluster: 'theirs' }] } });
  await pass(5);
  expect(received()).toEqual(BOTH);
  expect(world.get(imported).status.clusters).toEqual([{ cluster: 'a' }, { cluster: 'b' }]);
  expect(condition(exported, 'Ready')).toMatchObject({ status: 'True', message: 'It is exported from a, b' });
  expect(events().SyncDerivedServiceSucceed).toBe('Sync derived service for serviceImport(api) succeed.');
  network.kill(1000);
  expect(await staysQuiet(world, 30_000)).toBe(true);

  a.isDown = true;
  network.kill(1000);
  await pass(60);
  expect(received()).toEqual(BOTH);
  expect(condition(exported, 'Ready').message).toContain('a: its slices cannot be read');
  expect(world.violations).toEqual([]);
});

test('a tainted exporter is withdrawn unless it is the last, and one that is down can be taken off', async () => {
  const { world, a, b, pass, apply, received, condition } = await start(...BOTH_SIDES);
  const tolerating = (...names) => ({ ...make.on(...names), clusterTolerations: [{ operator: 'Exists' }] });
  await apply(make.policy('export', exported, tolerating('a', 'b')));
  await tainting('a', 'NoExecute')(world);
  await pass(5);
  expect(Object.keys(received())).toEqual(['imported-b-api-1']);
  expect(world.get(imported).status.clusters).toEqual([{ cluster: 'b' }]);
  expect(condition(exported, 'Ready').message).toContain('a: its endpoints are withdrawn');
  b.put('endpointslices', sliceOf(exported, 'api-1', '!10.2.0.1'));
  await pass(5);
  expect(received()).toEqual(BOTH);

  a.isDown = true;
  await apply(make.policy('export', exported, tolerating('b')));
  expect(Object.keys(received())).toEqual(['imported-b-api-1']);
  expect([exported, imported].map((one) => condition(one, 'Ready').reason)).toEqual(Array(2).fill('NoReadyEndpoints'));
});

test('an export that a taint has evicted still gives the last ready endpoints, until it returns or is deleted', async () => {
  const { world, network, a, b, c, pass, received, gauges } = await start(...BOTH_SIDES);
  async function taint(effect) {
    await tainting('a', effect)(world);
    await pass(60);
  }
  await taint('NoExecute');
  expect([a.list('serviceexports'), Object.keys(received())]).toEqual([[], ['imported-b-api-1']]);
  b.put('endpointslices', sliceOf(exported, 'api-1', '!10.2.0.1'));
  await pass(5);
  expect(received()).toEqual(BOTH);
  network.kill(1000);
  expect(await staysQuiet(world, 30_000)).toBe(true);

  const writes = c.log.length;
  await taint(undefined);
  expect([a.list('serviceexports').length, c.log.slice(writes)]).toEqual([1, []]);

  await taint('NoExecute');
  await world.remove(exported);
  await pass(5);
  expect([received(), await gauges()]).toEqual([{}, { imports_not_ready: 1 }]);
});

test('an export that fails over to its next clusters leaves the first once that has no taint', async () => {
  const clusterAffinities = ['a', 'b'].map((name) => ({ affinityName: name, clusterNames: [name] }));
  const { world, b, pass, stored } = await start(exported, make.policy('export', exported, { clusterAffinities }));
  b.put('endpointslices', sliceOf(exported, 'api-1', '!10.2.0.1'));
  await tainting('a', 'NoExecute')(world);
  await pass(60);
  expect(stored()).toEqual(BOTH);
  await tainting('a', undefined)(world);
  await pass(5);
  expect(Object.keys(stored())).toEqual(['imported-b-api-1']);
});

test("the derived Service is restored and kept in step, and a user's Service or slice is left alone", async () => {
  const theirs = {
    ...sliceOf(exported, 'imported-a-api-1', '10.9.0.1'),
    metadata: { namespace: 'shop', name: 'imported-a-api-1' },
  };
  const { world, pass, apply, stored, condition, events } = await start(
    { ...derived, spec: { ports: [{ port: 1 }] } },
    theirs,
    ...BOTH_SIDES,
  );
  const ports = () => world.get(derived)?.spec.ports;
  expect([ports(), stored()['imported-a-api-1']]).toEqual([[{ port: 1 }], ['10.9.0.1']]);
  expect(condition(imported, 'ServiceDerived').reason).toBe('ServiceConflict');
  expect(events().SyncDerivedServiceFailed).toContain('there is already a Service derived-api');
  expect(condition(exported, 'Ready').message).toContain('a: there is already an EndpointSlice');

  await Promise.all([world.remove(derived), world.remove(theirs)]);
  await pass(5);
  expect([ports(), stored()]).toEqual([[{ port: 80 }], BOTH]);
  await apply({ ...derived, spec: { selector: { a: 'b' }, ports: [{ port: 2 }] } });
  expect(world.get(derived).spec).toEqual({ type: 'ClusterIP', ports: [{ port: 80 }] });

  await apply(serviceImport('shop', 'api', { ports: [{ port: 70000 }] }));
  expect([ports(), condition(imported, 'ServiceDerived').reason]).toEqual([[{ port: 80 }], 'InvalidSpec']);
  await apply(serviceImport('shop', 'api', { ports: [{ name: 'web', port: 81 }] }));
  expect(condition(imported, 'Ready')).toMatchObject({ status: 'False', reason: 'PortNotMatched' });
  expect(events().PortNotMatched).toContain('"web"');
  await apply(serviceImport('shop', 'api', { type: 'Headless', ports: [{ name: 'web', port: 81 }] }));
  expect([world.get(derived).spec.clusterIP, condition(imported, 'Ready').status]).toEqual(['None', 'True']);
});

test('an export says which cluster has no Service, which differs in its ports, and that its name is too long', async () => {
  const long = serviceExport('shop', 'a'.repeat(56));
  const { b, pass, apply, condition, gauges } = await start(exported, long, serviceImport('shop', long.metadata.name));
  expect(condition(exported, 'Ready').reason).toBe('NotPropagated');
  expect(condition(long, 'Valid').reason).toBe('InvalidName');
  expect(condition({ ...long, kind: 'ServiceImport' }, 'ServiceDerived').reason).toBe('InvalidName');
  expect(await gauges()).toEqual({ exports_not_ready: 2, imports_not_ready: 1 });
  await apply(make.policy('export', exported, {}));
  expect(condition(exported, 'Ready').message).toMatch(/^It is exported from a, b; c: it has no Service api/);
  expect(condition(exported, 'Conflict').status).toBe('False');
  b.put('endpointslices', { ...b.list('endpointslices')[0], ports: [{ name: 'web', protocol: 'TCP', port: 80 }] });
  await pass(5);
  expect(condition(exported, 'Conflict').message).toBe('a has the ports ""/TCP; b has the ports "web"/TCP');
});

test("a member's own exports count while it has one that was sent, also across a restart", async () => {
  const { world, network, a, c, pass, stored } = await start(exported, sendingExport);
  const local = serviceExport('shop', 'local');
  for (const member of [a, c]) {
    member.put('serviceexports', local);
    member.put('endpointslices', sliceOf(local, 'local-1', '10.1.0.2'));
  }
  await pass(5);
  expect(stored()).toEqual({ ...BOTH, 'imported-a-local-1': ['10.1.0.2'] });
  network.kill(1000);
  expect(await staysQuiet(world, 30_000)).toBe(true);
  await world.remove(exported);
  await pass(5);
  expect(stored()).toEqual({});
});

test.each([
  [
    'a release that awaits approval',
    {
      ...make.rolloutPolicy('all', imported),
      spec: { together: true, labelSelector: {}, stages: [{ name: 'all', requiresApproval: true }] },
    },
  ],
  ['a closed maintenance window', make.maintenanceWindow('never', ['c'], { schedule: '0 0 29 2 *', duration: '1m' })],
])('endpoints come, change and go in spite of %s', async (_, obstacle) => {
  const { a, b, c, pass, apply, received } = await start(...BOTH_SIDES);
  await apply(obstacle);
  await pass(70);
  await apply(serviceImport('shop', 'api', { ports: [{ port: 81 }] }));
  a.put('endpointslices', sliceOf(exported, 'api-1', '10.1.0.2'));
  a.put('endpointslices', sliceOf(exported, 'api-2', '10.1.0.3'));
  b.remove('endpointslices', b.list('endpointslices')[0]);
  await pass(5);
  expect(received()).toEqual({ 'imported-a-api-1': ['10.1.0.2'], 'imported-a-api-2': ['10.1.0.3'] });
  expect(c.list('services')[0].spec.ports).toEqual([{ port: 80 }]);
});

test("under a user's definition, the status has what fits, and a spec that is none is reported", async () => {
  const { world, apply, condition } = await start(exported, sendingExport);
  const loose = make.definition('multicluster.x-k8s.io', 'v1alpha1', 'ServiceImport');
  await apply(loose, serviceImport('shop', 'api', { ports: 'all' }));
  expect(condition(imported, 'ServiceDerived').message).toContain('spec.ports: must be of type array');

  const { spec } = structuredClone(world.get(definitionNamed('serviceimports')));
  const clusters = { type: 'array', items: { type: 'object', properties: { cluster: { type: 'string' } } } };
  spec.versions[0].schema.openAPIV3Schema.properties = { status: { type: 'object', properties: { clusters } } };
  await apply({ ...loose, spec }, imported);
  expect(world.get(imported).status).toEqual({ clusters: [{ cluster: 'a' }, { cluster: 'b' }] });
  expect(await staysQuiet(world, 10_000)).toBe(true);
});
