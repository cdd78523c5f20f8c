// Real controllers make the pods, and the load is what each pod's annotation says.
import { expect, onTestFinished, test } from 'vitest';
import { federatedHpa, utilization, withDownWindow } from '../support/autoscalers.ts';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

const QUICK = ['sync-period=500ms', 'cpu-initialization-period=0s'].map(
  (flag) => `--horizontal-pod-autoscaler-${flag}`,
);

test('load scales a divided Deployment up and down, across a Push and a Pull cluster', async () => {
  const [{ control, dispose }, ns] = [await startPushAndPull(QUICK), make.uniqueName()];
  onTestFinished(dispose);
  const members = Object.values(pushAndPull);
  onTestFinished(() => Promise.all(members.map((one) => one.remove(make.namespace(ns)))).then(() => undefined));
  const web = make.deployment(ns, 'web', 2, { cpu: '100m' });
  const autoscaler = federatedHpa(web, { minReplicas: 2, metrics: [utilization('cpu', 50)], ...withDownWindow(1) });
  await control.create(make.namespace(ns), web, make.policy('web', web, make.evenly), autoscaler);

  const ready = () =>
    expect.poll(() => Promise.all(members.map(async (one) => (await one.get(web))?.status.readyReplicas)));
  await ready().toEqual([1, 1]);
  const pods = { apiVersion: 'v1', kind: 'Pod', metadata: { namespace: ns } };
  const [{ metadata }] = await pushAndPull.member2.list(pods);
  const load = (cpu) =>
    pushAndPull.member2.patch({ ...pods, metadata }, { metadata: { annotations: { 'usage.test/cpu': cpu } } });

  // Only the Pull cluster is busy, and 290m is more than five pods should have.
  await load('290m');
  await ready().toEqual([3, 3]);
  const { status } = await control.get(autoscaler);
  expect(make.conditionIn({ status }, 'ClustersRead').status).toBe('True');

  await load('1m');
  await ready().toEqual([1, 1]);
  expect((await control.get(autoscaler)).status.history.rescales.map(({ to }) => to)).toEqual([6, 2]);
});
