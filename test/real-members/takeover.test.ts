// Runs the recipe in docs/karmada.md. A first Flotilla stands in for Karmada, whose objects and marks it shares.
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { copiesOn } from '../support/api.ts';
import * as make from '../support/objects.ts';
import { controlPlane, members } from './fleet.ts';

const recipe = readFileSync(new URL('../../docs/karmada.md', import.meta.url), 'utf8').split('## Taking over')[1];
const [exporting, importing] = [...recipe.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands);

test('running copies are taken over, and no pod would restart or move', async () => {
  const ns = make.uniqueName();
  const [karmada, flotilla] = [await controlPlane(), await controlPlane()];
  onTestFinished(() => Promise.all([karmada.dispose(), flotilla.dispose()]));
  const env = { ...process.env, KUBECONFIG: flotilla.kubeconfig, KUBECACHEDIR: flotilla.directory, NS: ns };
  const shell = (commands) =>
    promisify(execFile)('bash', ['-euo', 'pipefail', '-c', commands], { cwd: flotilla.directory, env });

  const map = make.configMap(ns, 'settings');
  // Enough odd replica counts that some new uid is all but sure to break its tie the other way.
  const apps = Array.from({ length: 8 }, (_, index) => make.mounting(make.deployment(ns, `app-${index}`, 3), map));
  const mirror = make.replacing('/spec/template/spec/containers/0/image', 'mirror/app:1', {
    clusterNames: ['member2'],
  });
  const placement = { ...make.on('member1', 'member2'), ...make.evenly };
  await karmada.control.create(
    make.namespace(ns),
    make.override('mirror', make.deployment(ns), mirror),
    make.policy('apps', make.deployment(ns), placement, { propagateDeps: true }),
    map,
    ...apps,
  );
  const applied = async ({ control }) =>
    (await control.list(make.bindingOf(map))).map((binding) => make.conditionIn(binding, 'FullyApplied')?.status);
  await expect.poll(() => applied(karmada)).toEqual(Array(9).fill('True'));

  copyFileSync(karmada.kubeconfig, join(flotilla.directory, 'karmada.kubeconfig'));
  await shell(exporting);
  await karmada.stop();
  for (const member of [members.member1, members.member2]) {
    for (const object of [map, ...apps]) {
      await member.patch(object, { metadata: { annotations: { 'flotilla.dev/control-plane': null } } });
    }
  }
  const running = () =>
    Promise.all([map, ...apps].map((one) => copiesOn(members, one, ({ metadata, spec }) => [metadata.uid, spec])));
  const before = await running();
  const { resourceVersion } = (await members.member2.call('GET', `/apis/apps/v1/namespaces/${ns}/deployments`))
    .metadata;

  await shell(importing);
  await expect.poll(() => applied(flotilla)).toEqual(Array(9).fill('True'));
  expect(await running()).toEqual(before);
  const history = await members.member2.watch(apps[0], `resourceVersion=${resourceVersion}&timeoutSeconds=1`, Infinity);
  expect(new Set(history.map(({ object }) => object.spec.template.spec.containers[0].image))).toEqual(
    new Set(['mirror/app:1']),
  );

  await flotilla.control.patch(map, { data: { key: 'ours' } });
  await expect.poll(() => copiesOn(members, map, ({ data }) => data.key)).toEqual({ member1: 'ours', member2: 'ours' });
});
