// Joining a member that caps its tokens, from behind a proxy, at a URL with a path.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:https';
import { join } from 'node:path';
import { createAuthority, issueServerCertificate } from '@flotilla/auth';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { flotilla, temporaryDirectory, up } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { clockBehindBy } from '../support/preloads.ts';
import { tunnelTo } from '../support/proxies.ts';
import { realMember } from '../support/real-member.ts';

const MINUTE_MS = 60_000;
const PREFIX = '/k8s/clusters/c-1';

/** Serves the member under a path, as Rancher does, with a certificate for `member.invalid`. */
async function gatewayTo(member) {
  const authority = await createAuthority();
  const server = createServer(await issueServerCertificate(authority, ['member.invalid']), (incoming, response) => {
    if (!incoming.url.startsWith(`${PREFIX}/`)) return void response.writeHead(404).end();
    const { host, connection, ...headers } = incoming.headers;
    const options = { method: incoming.method, headers, ca: member.ca };
    const onward = request(member.server + incoming.url.slice(PREFIX.length), options, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
    });
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, ca: authority.cert };
}

test('its tokens are renewed, a failure is warned of, and `renew` mends it', { timeout: 120_000 }, async () => {
  const flags = { 'service-account-max-token-expiration': '1h', 'authorization-mode': 'RBAC' };
  const member = await realMember((undo) => onTestFinished(async () => void (await undo())), flags);
  const gateway = await gatewayTo(member);
  const proxy = await tunnelTo(gateway.port);
  const { path, remove } = temporaryDirectory();
  onTestFinished(remove);
  const cluster = { server: `https://member.invalid${PREFIX}`, 'certificate-authority-data': btoa(gateway.ca) };
  const kubeconfig = {
    'current-context': 'a',
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
    clusters: [{ name: 'a', cluster }],
    users: [{ name: 'a', user: { token: member.token } }],
  };
  writeFileSync(join(path, 'member'), stringify(kubeconfig));

  let running;
  async function start(aheadMs) {
    await running?.stop();
    running = await up(path, [], {}, clockBehindBy(-aheadMs));
  }
  onTestFinished(() => running.stop());
  async function run(command) {
    const env = { KUBECONFIG: join(path, 'kubeconfig'), HTTPS_PROXY: proxy.url, NO_PROXY: '', no_proxy: '' };
    const client = flotilla([command, 'east', '--cluster-kubeconfig', join(path, 'member')], env);
    return [await client.exit, client.output()];
  }
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: 'karmada-cluster', name: 'east' } };
  const token = async () => (await running.control.get(secret)).data.token;
  const expiring = async () => make.conditionIn(await running.control.get(make.cluster('east')), 'CredentialsExpiring');

  await start(0);
  expect(await run('join')).toEqual([0, expect.stringMatching(/caps tokens at 1h[^]*has joined, and is ready/)]);
  await expect.poll(expiring).toMatchObject({ status: 'False', reason: 'SelfRenewing' });
  const { spec, status } = await running.control.get(make.cluster('east'));
  expect([spec.apiEndpoint, spec.proxyURL]).toEqual([cluster.server, proxy.url]);
  expect(Math.round((Date.parse(status.credentials.expirationTime) - Date.now()) / (10 * MINUTE_MS))).toBe(6);

  const first = await token();
  await start(25 * MINUTE_MS);
  await expect.poll(token).not.toBe(first);
  const map = make.configMap('default', 'settings');
  await running.control.create(map, make.policy('settings', map, {}));
  await expect.poll(() => member.get(map)).toBeDefined();

  await member.remove({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { namespace: 'karmada-cluster', name: 'karmada-impersonator' },
  });
  await start(30 * MINUTE_MS);
  await expect.poll(expiring).toMatchObject({ status: 'True', reason: 'RenewalFailed' });
  expect((await running.run('status'))[1]).toContain('renewing it failed');
  expect(await run('renew')).toEqual([0, expect.stringContaining('has new tokens')]);
  await expect.poll(expiring).toMatchObject({ status: 'False' });
});
