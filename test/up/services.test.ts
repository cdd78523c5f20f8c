// What the commands say of a MultiClusterService.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reservePort } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { redisWith, scratchDirectory } from '../redis/rig.ts';
import { apiAt, apisIn, collectionPath } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { serviceExport } from '../support/exports.ts';
import { flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { multiClusterService, receivedIn, sliceOf } from '../support/services.ts';

const demo = useDemo();

function fileOf(...objects) {
  const path = join(demo.dataDir, `${make.uniqueName()}.yaml`);
  writeFileSync(path, objects.map((one) => JSON.stringify(one)).join('\n---\n'));
  return path;
}

test('plan, apply, explain and drain know that it holds its Service', async () => {
  const api = make.service(demo.ns, 'api');
  await demo.control.create(api, make.policy('api', api, make.on('member1')));
  await demo.placed(api).toEqual({ member1: true });
  await demo.members.member1.create(sliceOf(api, 'api-1', '10.1.0.1'));
  const file = fileOf(multiClusterService(api, ['member1'], ['member2']));
  const run = async (...words) => (await demo.run(...words, '-n', demo.ns))[1];

  expect(await run('plan', '-f', file)).toMatch(/service\/api[^]*\+ member2/);
  expect(await run('apply', '-f', file, '--wait')).toContain('Everything that is propagated is healthy');
  expect(receivedIn(await demo.members.member2.list(sliceOf(api)))).toEqual({ 'member1-api-1': ['10.1.0.1'] });
  expect(await run('explain', 'service/api')).toMatch(
    /MultiClusterService \S+ +yes[^]*PropagationPolicy \S+ +no[^]*member2 +consumer +- +1 /,
  );
  const ofPolicy = await demo.control.call('GET', `/admin/v1/explain-policy?namespace=${demo.ns}&name=api`);
  expect(ofPolicy.templates).toMatchObject([{ holds: false, reason: 'SharedService' }]);

  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'stray' }, spec: { podCIDRs: ['10.1.1.0/24'] } };
  await demo.members.member2.create(node);
  await demo.read(make.cluster('member2'), ({ status }) => status.nodeSummary.podCIDRs).toContain('10.1.1.0/24');
  expect(await run('explain', 'mcs/api')).toContain('10.1.0.0/23 on member1 with 10.1.1.0/24 on member2');

  await demo.control.remove(make.deployment('default', 'web'));
  expect(await demo.run('drain', 'member1')).toEqual([0, expect.stringContaining('is drained')]);
  expect(await run('explain', 'mcs/api')).toContain('The endpoints on member1 are kept although it has the taint');
});

test('its writer is warned of what will not work, and explain says the same', async () => {
  const [api, other] = ['api', 'other'].map((name) => make.service(demo.ns, name));
  const warningsOf = async (mcs) =>
    String((await demo.control.raw('POST', collectionPath(mcs), JSON.stringify(mcs))).headers.warning);
  const findings = (name) =>
    expect.poll(async () => {
      const { items } = await demo.control.call(
        'GET',
        `/admin/v1/multi-cluster-services?namespace=${demo.ns}&name=${name}`,
      );
      return Object.fromEntries(items[0].findings.map(({ reason, advice }) => [reason, advice]));
    });
  expect(await warningsOf(multiClusterService(other, [], [], { types: ['LoadBalancer'] }))).toContain(
    'outside controller',
  );
  await findings('other').toHaveProperty('NotCrossCluster');
  expect(await warningsOf(multiClusterService(api, ['member2'], ['membr3']))).toContain('membr3 is not found');
  await findings('api').toHaveProperty('ServiceNotFound');
  await demo.control.create(api);
  await findings('api').toMatchObject({ ClusterNotFound: 'Did you mean member3?', NoEndpoints: expect.any(String) });
});

test('without the network service, writers are warned and explain names it', async () => {
  const [{ url }, directory, port] = [await redisWith(), scratchDirectory(), await reservePort()];
  const env = { FLOTILLA_DATA_DIR: directory, FLOTILLA_REDIS: url };
  await flotilla(['init'], env).exit;
  const running = flotilla(['serve', 'api', '--port', port, '--grpc-port', await reservePort()], env);
  onTestFinished(() => running.stop());
  await running.printed(/"msg":"ready"/);
  const control = apiAt({ ...apisIn(join(directory, 'kubeconfig')).flotilla, server: `https://127.0.0.1:${port}` });

  const api = make.service('default', 'api');
  await control.create(api);
  for (const object of [multiClusterService(api), serviceExport('default', 'api')]) {
    const { headers } = await control.raw('POST', collectionPath(object), JSON.stringify(object));
    expect(String(headers.warning)).toContain('the network service is not running');
    const path = `/admin/v1/explain?${new URLSearchParams({ kind: object.kind.replace('MultiCluster', ''), ...api.metadata })}`;
    await expect
      .poll(async () => (await control.call('GET', path)).reachability?.findings)
      .toContainEqual(
        expect.objectContaining({ reason: 'ServiceDown', advice: expect.stringContaining('serve network') }),
      );
  }
});
