import { FlotillaError, mapValues, messageOf } from '@flotilla/model';
import type { Redis } from 'ioredis';
import commit from './lua/commit.lua?raw';
import get from './lua/get.lua?raw';
import holdLeases from './lua/hold-leases.lua?raw';
import prelude from './lua/prelude.lua?raw';
import readLog from './lua/read-log.lua?raw';
import scan from './lua/scan.lua?raw';

const SCRIPTS = mapValues({ commit, get, holdLeases, readLog, scan }, (body) => prelude + body);
type Name = 'commit' | 'get' | 'holdLeases' | 'readLog' | 'scan';
type Arguments = readonly (string | number)[];

/** Runs a script, and returns its verdict followed by its results. */
export type RunScript = (name: Name, args: Arguments) => Promise<string[]>;

export function defineScripts(redis: Redis, prefix: string): RunScript {
  for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(`flotilla_${name}`, { lua, numberOfKeys: 1 });
  const commands = redis as Redis & Record<`flotilla_${Name}`, (key: string, args: Arguments) => Promise<string[]>>;

  return async (name, args) => {
    if (redis.status !== 'ready') throw new FlotillaError('ServiceUnavailable', 'Redis is not reachable');
    const reply = await commands[`flotilla_${name}`](prefix, args).catch((cause: unknown) => {
      const answered = cause instanceof Error && cause.name === 'ReplyError';
      throw name === 'commit' && !answered
        ? new FlotillaError('OutcomeUnknown', 'Redis did not reply, so the write may or may not be stored', { cause })
        : new FlotillaError('ServiceUnavailable', `Redis failed: ${messageOf(cause)}`, { cause });
    });
    const [verdict, format = ''] = reply;
    if (verdict !== 'format') return reply;
    throw new FlotillaError('InternalError', `the store has format ${format}, which needs a newer release of Flotilla`);
  };
}
