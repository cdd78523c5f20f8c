import { FlotillaError, messageOf } from '@flotilla/base';
import type { Redis } from 'ioredis';
import { FORMAT, unusable } from './format.ts';
import bodies from './lua/bodies.lua?raw';
import commit from './lua/commit.lua?raw';
import countReplicas from './lua/count-replicas.lua?raw';
import get from './lua/get.lua?raw';
import holdLeases from './lua/hold-leases.lua?raw';
import load from './lua/load.lua?raw';
import names from './lua/names.lua?raw';
import onlineReplicas from './lua/online-replicas.lua?raw';
import prelude from './lua/prelude.lua?raw';
import readLog from './lua/read-log.lua?raw';
import readParts from './lua/read-parts.lua?raw';
import scan from './lua/scan.lua?raw';
import trimLog from './lua/trim-log.lua?raw';

/** With this first line, a Redis that is full or read-only refuses the script before any of it runs. */
const WRITES = '#!lua\n';
const PRELUDE = `local FORMAT = '${FORMAT}'\n${names}${prelude}`;
/** What goes in front of a script that loads objects. */
export const LOADING = names + bodies + load;

const SCRIPTS = {
  commit: WRITES + PRELUDE + onlineReplicas + bodies + trimLog + commit,
  countReplicas: PRELUDE + onlineReplicas + countReplicas,
  get: PRELUDE + get,
  holdLeases: WRITES + PRELUDE + holdLeases,
  readLog: PRELUDE + readLog,
  readParts: PRELUDE + readParts,
  scan: PRELUDE + scan,
};
type Name = keyof typeof SCRIPTS;
export type Arguments = readonly (string | number)[];

/** Runs a script, and returns its verdict followed by its results. */
export type RunScript = (name: Name, args: Arguments) => Promise<string[]>;

/** Redis has refused the command, or ioredis has not sent it. */
const hasNotRun = (cause: unknown) =>
  cause instanceof Error && (cause.name === 'ReplyError' || cause.message.startsWith("Stream isn't writeable"));

export function defineScripts(redis: Redis, prefix: string, lastSeen: () => number): RunScript {
  for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(`flotilla_${name}`, { lua, numberOfKeys: 1 });
  const commands = redis as Redis &
    Record<`flotilla_${Name}`, (key: string, args: Arguments, lastSeen: number) => Promise<string[]>>;

  return async (name, args) => {
    if (redis.status !== 'ready') throw new FlotillaError('ServiceUnavailable', 'Redis is not reachable');
    const reply = await commands[`flotilla_${name}`](prefix, args, lastSeen()).catch((cause: unknown) => {
      throw name === 'commit' && !hasNotRun(cause)
        ? new FlotillaError('OutcomeUnknown', 'Redis did not reply, so the write may or may not be stored', { cause })
        : new FlotillaError('ServiceUnavailable', `Redis failed: ${messageOf(cause)}`, { cause });
    });
    const [verdict, format = ''] = reply;
    if (verdict !== 'format') return reply;
    throw unusable(format);
  };
}

export const rowsOf = (flat: readonly string[], width: number): string[][] =>
  Array.from({ length: flat.length / width }, (_, row) => flat.slice(row * width, (row + 1) * width));
