import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Gate } from './access.ts';
import { loadCredentials } from './credentials.ts';

test('services that start together get the same private credentials', async () => {
  const home = await mkdtemp(join(tmpdir(), 'flotilla-credentials-'));
  onTestFinished(() => rm(home, { recursive: true }));
  const directory = join(home, 'credentials');
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => loadCredentials(directory)));
  expect(others).toEqual([first, first]);
  expect(await readdir(home)).toEqual(['credentials']);
  expect((await stat(join(directory, 'ca.key'))).mode & 0o777).toBe(0o600);
});

const rest = { type: 'path', path: '/version' };
const rpc = { type: 'rpc', method: '/flotilla.v1.Scheduler/Schedule' };
const health = { type: 'rpc', method: '/grpc.health.v1.Health/Check' };

test.each([
  ['Bearer a', ['admin', 'admin', 'admin']],
  ['bearer s', ['Forbidden', 'flotilla:service', 'flotilla:service']],
  ['Bearer wrong', ['Unauthorized', 'Unauthorized', 'system:anonymous']],
  ['Basic a', ['Unauthorized', 'Unauthorized', 'system:anonymous']],
  [undefined, ['Unauthorized', 'Unauthorized', 'system:anonymous']],
])('%s at REST, an RPC and gRPC health', (header, expected) => {
  const gate = new Gate({ admin: 'a', service: 's' });
  const outcomeOf = (action) => {
    try {
      return gate.admit(header, action).name;
    } catch (error) {
      return error.code;
    }
  };
  expect([rest, rpc, health].map(outcomeOf)).toEqual(expected);
});
