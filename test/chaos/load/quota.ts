// Workloads that together ask for more than their quota.
import { setTimeout as sleep } from 'node:timers/promises';
import * as make from '../../support/objects.ts';
import { QUOTA_CPU } from '../checks/quota.ts';
import { MEMBERS } from '../stack/stack.ts';
import { BINDINGS, inNamespace } from './kinds.ts';
import { newWatcher } from './watcher.ts';

const NAMESPACE = 'quota';

const summaryOf = (binding) => ({
  cpu: (binding.spec.clusters ?? []).reduce((sum, { replicas = 0 }) => sum + replicas, 0),
  isRefused: make.conditionIn(binding, 'Scheduled')?.reason === 'QuotaExceeded',
});

export async function competeForQuota({ stack, history, client, random, background, writing }) {
  const workloads = ['a', 'b', 'c'].map((name) => make.deployment(NAMESPACE, name, 1, { cpu: '1' }));
  await client.create(make.namespace(NAMESPACE), make.quota(NAMESPACE, 'team', { cpu: QUOTA_CPU }));
  const watcher = newWatcher(stack.apis, history.quotaWatches, inNamespace(NAMESPACE, BINDINGS), 'quota', summaryOf);
  background(watcher.run);
  for (const one of workloads) {
    await client.create(one, make.policy(one.metadata.name, one, { ...make.on(...MEMBERS), ...make.evenly }));
  }
  writing(async (signal) => {
    for (; !signal.aborted; await sleep(random.between(1000, 5000))) {
      // At once, so that their decisions race.
      await Promise.all(
        workloads.map((one) => client.patch(one, { spec: { replicas: random.between(1, (2 * QUOTA_CPU) / 3) } })),
      );
    }
  });
}
