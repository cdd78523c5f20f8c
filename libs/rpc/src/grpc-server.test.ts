import { Authorities, createAuthority, ServerTls } from '@flotilla/auth';
import { FlotillaError, systemEnvironment, Tasks } from '@flotilla/base';
import { createLogger } from '@flotilla/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GrpcClient } from './grpc-client.ts';
import { serveGrpc } from './grpc-server.ts';
import { Match } from './methods.ts';

test('a refused impersonation is audited with the address of its caller, and no port', async () => {
  const tasks = new Tasks(systemEnvironment.clock);
  const ports = { ...systemEnvironment, tasks, log: createLogger('silent'), whyNotReady: async () => undefined };
  const [authority, audit] = [await createAuthority(), vi.fn()];
  async function authenticate(_credentials, onRefused) {
    onRefused({ name: 'ann', groups: [] }, { verb: 'impersonate', group: '', resource: 'users', name: 'bob' });
    throw new FlotillaError('Forbidden', 'ann is not bob');
  }
  const host = await serveGrpc(ports, {
    address: { host: '127.0.0.1', port: 0 },
    tls: await ServerTls.start(ports, { authorities: Authorities.of(authority), names: [] }),
    auth: { authenticator: { authenticate } },
    audit,
    services: ['flotilla.v1.Detector'],
  });
  host.handle(Match, async () => ({}));
  const client = new GrpcClient(authority.cert, 'token');
  onTestFinished(async () => {
    client.close();
    await tasks.stop();
  });

  await expect(client.call(host.address, Match, {}, { signal: tasks.signal })).rejects.toThrow('ann is not bob');
  expect(audit.mock.calls).toMatchObject([[{ source: '127.0.0.1', outcome: 'PERMISSION_DENIED' }]]);
});
