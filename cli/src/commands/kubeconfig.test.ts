import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { proxyKubeconfig } from './kubeconfig.ts';

const CLUSTERS = 'https://hub.example/apis/cluster.karmada.io/v1alpha1/clusters';
const directory = mkdtempSync(join(tmpdir(), 'flotilla-test-'));
afterAll(() => rmSync(directory, { recursive: true }));

function saved(text) {
  writeFileSync(join(directory, 'config'), text);
  return join(directory, 'config');
}
const configOf = (user) =>
  stringify({
    'current-context': 'hub',
    contexts: [{ name: 'hub', context: { cluster: 'c', user: 'u', namespace: 'shop' } }],
    clusters: [{ name: 'c', cluster: { server: 'https://hub.example/', 'certificate-authority': 'ca.crt' } }],
    users: [
      { name: 'other', user: { token: 'not mine' } },
      { name: 'u', user },
    ],
  });

test.each([
  [{ token: 'secret', as: 'ann' }],
  [{ exec: { command: 'kubelogin', args: ['get-token'] } }],
  [{ 'auth-provider': { name: 'oidc', config: { 'refresh-token': 'r' } } }],
  [{ exec: { command: './bin/login' } }, { exec: { command: join(directory, 'bin/login') } }],
  [
    { tokenFile: 't', 'client-key': '/k' },
    { tokenFile: join(directory, 't'), 'client-key': '/k' },
  ],
])('the user %j is kept, and no file or plugin of it is opened', async (user, expected = user) => {
  const config = parse(await proxyKubeconfig({ kubeconfig: saved(configOf(user)), fleet: true }));
  const cluster = { server: `${CLUSTERS}/*/proxy/fleet`, 'certificate-authority': join(directory, 'ca.crt') };
  expect(config.users).toEqual([{ name: 'u', user: expected }]);
  expect(config.clusters).toEqual([{ name: 'hub-fleet', cluster }]);
  expect(config.contexts).toEqual([
    { name: 'hub-fleet', context: { cluster: 'hub-fleet', user: 'u', namespace: 'shop' } },
  ]);
});

test("the fleet's kubeconfig still leads to the control plane", async () => {
  const fleet = await proxyKubeconfig({ kubeconfig: saved(configOf({ token: 't' })), fleet: true });
  const kubeconfig = saved(fleet);
  expect(await proxyKubeconfig({ kubeconfig, fleet: true })).toBe(fleet);
  const { clusters } = parse(await proxyKubeconfig({ kubeconfig, cluster: 'east' }));
  expect(clusters).toMatchObject([{ name: 'hub-east', cluster: { server: `${CLUSTERS}/east/proxy` } }]);
  await expect(proxyKubeconfig({ kubeconfig })).rejects.toThrow('either --fleet or --cluster');
});

test("the fleet's kubeconfig can be made from a member's", async () => {
  const east = await proxyKubeconfig({ kubeconfig: saved(configOf({ token: 't' })), cluster: 'east' });
  const { clusters } = parse(await proxyKubeconfig({ kubeconfig: saved(east), fleet: true }));
  expect(clusters[0].cluster.server).toBe(`${CLUSTERS}/*/proxy/fleet`);
});
