// Members' own ResourceQuotas, on a Push and a Pull member.
import { expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

test('replicas go where the quotas admit their pods, and wait for the rest', async () => {
  const [{ control, dispose }, ns, { member1, member2 }] = [await startPushAndPull(), make.uniqueName(), pushAndPull];
  onTestFinished(dispose);
  await control.create(make.namespace(ns));
  for (const member of [member1, member2]) {
    onTestFinished(() => member.remove(make.namespace(ns)).then(() => undefined));
    await expect.poll(() => member.get(make.namespace(ns))).toBeDefined();
  }
  const web = make.deployment(ns, 'web', 1_000_000, { cpu: '10m' });
  web.spec.template.spec.containers[0].resources.limits = { cpu: '50m' };
  const pods = make.resourceQuota(ns, 'pods', { pods: '3' }, { scopes: ['NotTerminating', 'NotBestEffort'] });
  await control.create(make.policy('web', web, make.byRoom));
  await member1.create(make.resourceQuota(ns, 'batch', { pods: '0' }, { scopes: ['Terminating', 'NotBestEffort'] }));
  await member1.create(make.resourceQuota(ns, 'compute', { 'requests.cpu': '1', 'limits.cpu': '100m' }));
  await member2.create(pods);
  const explained = `/admin/v1/explain?kind=deploy&namespace=${ns}&name=web`;
  const verdicts = async () => (await control.call('GET', explained)).clusters.map(({ verdict }) => verdict);
  await control.create(web);
  await expect
    .poll(verdicts)
    .toEqual([
      'it has room for 2, by limits.cpu of ResourceQuota compute',
      'it has room for 3, by pods of ResourceQuota pods',
    ]);
  await control.patch(web, { spec: { replicas: 5 } });

  const ready = () => Promise.all([member1, member2].map(async (one) => (await one.get(web))?.status.readyReplicas));
  await expect.poll(ready).toEqual([2, 3]);
  await control.patch(web, { spec: { replicas: 6 } });
  await expect
    .poll(async () => (await control.get(make.bindingOf(web))).status.limitingQuotas)
    .toEqual([
      { cluster: 'member1', name: 'compute', key: 'limits.cpu' },
      { cluster: 'member2', name: 'pods', key: 'pods' },
    ]);
  await member2.patch(pods, { spec: { hard: { pods: '4' } } });
  await expect.poll(ready, { timeout: 30_000 }).toEqual([2, 4]);
});
