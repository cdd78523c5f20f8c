import { expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

test('a Push and a Pull member get their assignments, report their use, and lose them with the quota', async () => {
  const [{ control, dispose }, ns] = [await startPushAndPull(), make.uniqueName()];
  onTestFinished(dispose);
  onTestFinished(() => Promise.all(Object.values(pushAndPull).map((one) => one.remove(make.namespace(ns)))).then());
  const web = make.deployment(ns, 'web', 2, { cpu: '100m' });
  const team = make.quota(ns, 'team', { cpu: '3' }, { member1: { cpu: '1' }, member2: { cpu: '2000m' } });
  await control.create(make.namespace(ns), team, web, make.policy('web', web, make.evenly));

  await expect
    .poll(async () => (await control.get(team)).status)
    .toEqual({
      overall: { cpu: '3' },
      overallUsed: { cpu: '200m' },
      aggregatedStatus: [
        { clusterName: 'member1', hard: { cpu: '1' }, used: { cpu: '100m' } },
        { clusterName: 'member2', hard: { cpu: '2' }, used: { cpu: '100m' } },
      ],
    });

  await control.remove(team);
  const copy = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: team.metadata };
  for (const member of Object.values(pushAndPull)) await expect.poll(() => member.get(copy)).toBeUndefined();
});
