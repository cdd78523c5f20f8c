import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createAuthority, issueServerCertificate } from '@flotilla/auth';
import { INTERNAL_NAME } from '@flotilla/base';
import { expect, onTestFinished, test } from 'vitest';
import { everywhere, newMember, pullFleet } from '../agents/rig.ts';
import { redisWith, scratchDirectory, started } from '../redis/rig.ts';
import { agentArguments, writeKubeconfig } from '../support/agents.ts';
import { apiAt, apisIn } from '../support/api.ts';
import { flotilla } from '../support/flotilla.ts';
import { scrape } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { clockBehindBy } from '../support/preloads.ts';
import { doctor, expectFound, limitedTo, rule } from './rig.ts';

const [MINUTE, DAY] = [60_000, 86_400_000];

async function kubeconfigFor(plane, user) {
  const [, output] = await plane.run('token', 'create', user);
  const [token] = /flotilla\.\S+/.exec(output);
  return { kubeconfig: writeKubeconfig(join(plane.dataDir, user), { ...plane.control, token }) };
}

test('each way in which Redis can lose or refuse writes is found, and shows in the metrics', async () => {
  const { url, servers } = await redisWith({ replicas: 1 });
  const [redis, replica] = servers;
  const plane = await started(scratchDirectory(), ['--redis', url]);
  const set = (...settings) => redis.call('CONFIG', 'SET', ...settings);
  async function gauges() {
    const { samples } = await scrape(plane.control);
    const valueOf = (name) => samples.find((one) => one.name === `flotilla_redis_${name}`)?.value;
    return { up: valueOf('up'), writable: valueOf('writable'), durable: valueOf('durable') };
  }

  expect(await doctor(plane)).toMatchObject({ exitCode: 4, troubles: ['redis-durability Warning ReplicasNotAwaited'] });
  await replica.kill();
  await expectFound(plane).toEqual([]);
  const revision = async () => (await plane.control.call('GET', '/admin/v1/changes')).revision;
  const before = await revision();
  expect(await plane.run('doctor')).toEqual([0, expect.stringMatching(/^Passed +api[^]*Checks: 11 passed\.$/)]);
  expect(await gauges()).toEqual({ up: 1, writable: 1, durable: 1 });
  expect(await revision()).toBe(before);

  const nobody = await kubeconfigFor(plane, 'nobody');
  expect(await doctor(nobody)).toMatchObject({ exitCode: 4, troubles: ['api Unknown Forbidden'] });

  await redis.call('ACL', 'SETUSER', 'default', '-config');
  await expectFound(plane).toEqual(['redis-durability Unknown SettingsHidden']);
  expect(await gauges()).toEqual({ up: 1, writable: 1, durable: undefined });
  await redis.call('ACL', 'SETUSER', 'default', '+config');

  await set('appendfsync', 'everysec');
  await expectFound(plane).toEqual(['redis-durability Warning FsyncNotAlways']);
  expect(await gauges()).toEqual({ up: 1, writable: 1, durable: 0 });

  await set('appendfsync', 'always', 'maxmemory', '1');
  await expectFound(plane).toEqual(['redis Failed WritesRefused', 'redis-memory Failed MemoryFull']);
  expect(await gauges()).toMatchObject({ up: 1, writable: 0 });

  await set('maxmemory', '1gb');
  await set('appendonly', 'no', 'maxmemory-policy', 'allkeys-lru');
  rmSync((await redis.call('CONFIG', 'GET', 'dir'))[1], { recursive: true });
  await redis.call('BGSAVE');
  await expectFound(plane).toEqual([
    'redis-durability Failed AppendOnlyOff',
    'redis-durability Failed EvictsKeys',
    'redis-durability Warning SnapshotFailed',
  ]);

  await redis.kill();
  const unreachable = 'redis Failed RedisUnreachable';
  const [admin, user] = await Promise.all([doctor(plane), doctor(nobody)]);
  expect([admin.exitCode, admin.troubles[0], user.troubles]).toEqual([3, unreachable, [unreachable]]);
  expect(await gauges()).toEqual({ up: 0, writable: undefined, durable: undefined });

  await plane.stop();
  expect(await doctor(plane)).toMatchObject({ exitCode: 3, troubles: ['api Failed ApiUnreachable'] });
});

test("a right that a member denies is named, on Push and Pull, and so are an agent's clock and its silence", async () => {
  const fleet = await pullFleet();
  const [east, edge] = await Promise.all([newMember(), newMember()]);
  const allButDelete = [rule(['get', 'list', 'watch', 'create', 'update', 'patch', 'impersonate'])];
  const rules = [...allButDelete, rule(['delete'], ['namespaces'])];
  const [onEast, onEdge] = await Promise.all([limitedTo(east, rules), limitedTo(edge, rules)]);
  await fleet.control.create(...make.joining('east', onEast));
  await fleet.invite('edge');
  const agent = flotilla(agentArguments(fleet.directory, 'edge', onEdge), {}, clockBehindBy(3 * MINUTE));
  onTestFinished(() => agent.stop());
  const skewed = "edge: the agent's clock is 3 minutes behind the api's.";
  // Nothing that it may not delete has been sent yet.
  await expectFound(fleet, 'messages').toEqual([skewed]);

  const map = make.configMap('default', 'settings');
  await fleet.control.create(everywhere(map), map);
  const denied = 'Flotilla may not delete configmaps in default, so it cannot keep its copies there.';
  await expectFound(fleet, 'messages').toEqual([skewed, `east: ${denied}`, `edge: ${denied}`]);
  await east.patch(onEast.role, { rules: [rule(['*'])] });
  await expectFound(fleet, 'messages').toEqual([skewed, `edge: ${denied}`]);

  await agent.stop();
  await expectFound(fleet).toEqual([
    'clocks Unknown ClockNotRead',
    'clusters Failed ClusterNotReady',
    'member-rights Unknown MemberNotAsked',
    'agents Failed AgentSilent',
  ]);
});

async function memberThat(answer) {
  const authority = await createAuthority();
  const server = createServer(await issueServerCertificate(authority), answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server: `https://127.0.0.1:${server.address().port}`, ca: authority.cert, token: 'any' };
}

test('services that are missing, wrong clocks, an old certificate and a member that hangs are found', async () => {
  const [{ url }, dataDir] = [await redisWith(), scratchDirectory()];
  const { cert, key } = await issueServerCertificate(await createAuthority(), [], Date.now() - 80 * DAY);
  const files = Object.entries({ cert, key }).flatMap(([name, pem]) => {
    writeFileSync(join(dataDir, name), pem);
    return [`--tls-${name}`, join(dataDir, name)];
  });
  async function serve(args, nodeFlags = []) {
    const service = flotilla(['serve', ...args, '--redis', url, '--data-dir', dataDir], {}, nodeFlags);
    onTestFinished(() => service.stop());
    await service.printed(/"ready"/);
  }
  await serve(['api', '--port', 0, ...files]);
  await serve(['scheduler', '--grpc-port', 0], clockBehindBy(10 * MINUTE));
  const ahead = await memberThat((_, reply) =>
    reply.setHeader('date', new Date(Date.now() + 4 * MINUTE).toUTCString()).end('{"status":{"allowed":true}}'),
  );
  const { server, ca, token } = apisIn(join(dataDir, 'kubeconfig')).flotilla;
  const control = apiAt({ server, ca, token, serverName: INTERNAL_NAME });
  await control.create(...make.joining('ahead', ahead), ...make.joining('hung', await memberThat(() => undefined)));

  expect(await doctor({ dataDir }, clockBehindBy(3 * MINUTE))).toMatchObject({
    exitCode: 3,
    messages: [
      ...['detector', 'binding', 'interpreter', 'executor'].map((name) => `The ${name} service is not running.`),
      "The api's certificate expires in 10 days.",
      expect.stringMatching(/^The clock of .* is 10 minutes behind the api's\.$/),
      "This machine's clock is 3 minutes behind the api's.",
      "ahead: the member's clock is 4 minutes ahead of the api's.",
      "hung: the member's clock could not be read.",
      'ahead, hung: not Ready.',
      'No executor runs, so a cluster that has failed may still show as Ready.',
      'hung: its rights could not be checked: it did not answer in time.',
    ],
  });
});
