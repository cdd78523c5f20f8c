import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findRedisProgram, PrivateRedis } from './redis/private-redis.ts';

export { connect } from './redis/connection.ts';
export { unopened } from './redis/envelope.ts';

/** A real Redis in a directory of its own, which `dispose` removes. */
export async function startTestRedis() {
  const program = findRedisProgram();
  if (!program) throw new Error('the tests need redis-server or valkey-server on the PATH');
  const directory = await mkdtemp(join(tmpdir(), 'flotilla-redis-'));
  const server = await PrivateRedis.open(program, directory);
  const dispose = async () => {
    await server.stop('SIGKILL');
    await rm(directory, { recursive: true, force: true });
  };
  return { server, program, directory, dispose };
}

/** The rules of the least ACL, as the manual gives them. */
export function documentedAcl(password: string): string[] {
  const page = readFileSync(new URL('../../../docs/redis.md', import.meta.url), 'utf8');
  const [, rules = ''] = /^ACL SETUSER flotilla (.*)$/m.exec(page) ?? [];
  return rules.replace('PASSWORD', password).split(' ');
}
