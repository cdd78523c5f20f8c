import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

const busyPod = (namespace, cpu) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace, name: 'db-0', annotations: { 'usage.test/cpu': cpu, 'usage.test/memory': '64Mi' } },
  spec: { containers: [{ name: 'main', image: 'app:1' }] },
});

test('kubectl top shows the pods and nodes of a Push and a Pull member', async () => {
  const [fleet, ns] = [await startPushAndPull(), make.uniqueName()];
  onTestFinished(fleet.dispose);
  for (const [index, member] of Object.values(pushAndPull).entries()) {
    await member.create(make.namespace(ns));
    onTestFinished(() => member.remove(make.namespace(ns)).then(() => undefined));
    await expect
      .poll(() =>
        member.get({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace: ns, name: 'default' } }),
      )
      .toBeDefined();
    await member.create(busyPod(ns, `${index + 1}00m`));
  }
  async function top(...args) {
    const flags = ['--kubeconfig', fleet.kubeconfig, '--cache-dir', fleet.directory, '--no-headers'];
    const { stdout } = await promisify(execFile)('kubectl', ['top', ...args, ...flags]);
    return stdout.match(/^.+$/gm)?.map((line) => line.trim().replace(/ +/g, ' '));
  }

  await expect.poll(() => top('pods', '-n', ns, '--sort-by', 'cpu')).toEqual(['db-0 200m 64Mi', 'db-0 100m 64Mi']);
  expect(await top('pod', '-n', ns, 'member2:db-0', '--containers')).toEqual(['db-0 main 200m 64Mi']);
  const nodes = await top('nodes');
  const clusters = nodes.map((line) => /^(\w+):\S+ 100m \d+% 1024Mi \d+%$/.exec(line)?.[1] ?? line);
  expect([...new Set(clusters)]).toEqual(['member1', 'member2']);
});
