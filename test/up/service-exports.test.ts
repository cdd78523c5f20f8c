import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pathTo } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { definitionNamed, sendingDefinitions, serviceExport, serviceImport } from '../support/exports.ts';
import { demo, temporaryDirectory } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

// No probe is due during these tests, so a member's new CRD must be noticed without one.
const it = useDemo(() => demo('--cluster-status-update-frequency', '10m'));

const explain = ({ kind, metadata }) =>
  it.control.call('GET', `/admin/v1/explain?${new URLSearchParams({ kind, ...metadata })}`);
const reasons = (object) =>
  expect.poll(async () => (await explain(object)).reachability.findings.map(({ reason }) => reason));

test('a policy for all CRDs passes over the installed ones, and says so', async () => {
  const [widgets, installed] = [make.definition('example.com', 'v1', 'Widget'), definitionNamed('serviceexports')];
  const all = make.clusterPolicy('all', { ...installed, metadata: {} }, make.on('member1'));
  await it.control.create(all, widgets);
  await it.placed(widgets).toEqual({ member1: true });
  expect((await explain(installed)).findings).toMatchObject([{ reason: 'NotNamed' }]);
  await it.placed(installed).toEqual({});
  await it.control.remove(all);
});

test('explain leads from an import alone to a service that can be reached', async () => {
  const { control, ns } = it;
  const [exported, imported] = [
    serviceExport(ns, 'api'),
    serviceImport(ns, 'api', { ports: [{ name: 'web', port: 80 }] }),
  ];
  const service = { ...make.service(ns, 'api'), spec: { selector: { app: 'api' }, ports: [{ port: 80 }] } };
  const sending = (object, cluster) => [object, make.policy(object.kind.toLowerCase(), object, make.on(cluster))];
  await control.create(...sending(imported, 'member2'));
  await reasons(imported).toEqual(['MissingDefinition', 'NoExport']);
  await control.create(...sendingDefinitions({}));
  await reasons(imported).toEqual(['NoExport']);
  await control.create(...sending(exported, 'member1'));
  await reasons(imported).toEqual(['NoService']);
  await control.create(...sending(service, 'member1'));
  await reasons(exported).toEqual(['NoEndpoints']);
  await control.create(...sending(make.deployment(ns, 'api', 2), 'member1'));
  await reasons(imported).toEqual(['PortNotMatched']);
  await control.patch(imported, { spec: { ports: [{ port: 80 }] } });
  await reasons(imported).toEqual(['Healthy']);
  expect((await explain(imported)).reachability.clusters).toMatchObject([
    { name: 'member1', provides: true, readyEndpoints: 2 },
    { name: 'member2', consumes: true, receivedEndpoints: 2 },
  ]);
  const { text } = await control.raw('GET', '/metrics');
  expect(text).toMatch(/^flotilla_network_imported_slices 1$/m);
});

test('an import that can have no Service is stored with a warning', async () => {
  const long = serviceImport(it.ns, 'a'.repeat(56));
  const directory = temporaryDirectory();
  onTestFinished(directory.remove);
  writeFileSync(join(directory.path, 'import.json'), JSON.stringify(long));
  const warned = expect.stringMatching(/warning: .* the name of a Service/);
  expect(await it.run('apply', '-f', directory.path)).toEqual([0, warned]);
  await reasons(long).toEqual(['InvalidName']);
});

test("a user's definition replaces the installed one, which is back once that is deleted", async () => {
  const { control } = it;
  const [exports, imports] = ['ServiceExport', 'ServiceImport'].map((kind) =>
    make.definition('multicluster.x-k8s.io', 'v1alpha1', kind),
  );
  await control.create(exports);
  await control.call('PATCH', `${pathTo(imports)}?fieldManager=flux`, imports, 'application/apply-patch+yaml');
  for (const theirs of [exports, imports]) {
    expect((await control.get(theirs)).spec.versions).toEqual(theirs.spec.versions);
    await expect(control.create(theirs)).rejects.toThrow('already exists');
  }
  await control.remove(exports);
  await it.read(exports, (one) => one?.spec.names.shortNames).toEqual(['svcex']);
});
