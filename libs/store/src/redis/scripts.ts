import { FlotillaError } from '@flotilla/base';
import type { Redis } from 'ioredis';
import { failing, failureOf } from './connection.ts';
import { FORMAT, unusable } from './format.ts';
import bodies from './lua/bodies.lua?raw';
import checkPermissions from './lua/check-permissions.lua?raw';
import commit from './lua/commit.lua?raw';
import countReplicas from './lua/count-replicas.lua?raw';
import get from './lua/get.lua?raw';
import holdLeases from './lua/hold-leases.lua?raw';
import load from './lua/load.lua?raw';
import names from './lua/names.lua?raw';
import onlineReplicas from './lua/online-replicas.lua?raw';
import permissions from './lua/permissions.lua?raw';
import prelude from './lua/prelude.lua?raw';
import readLog from './lua/read-log.lua?raw';
import readParts from './lua/read-parts.lua?raw';
import scan from './lua/scan.lua?raw';
import shrinkLog from './lua/shrink-log.lua?raw';
import trimLog from './lua/trim-log.lua?raw';

/** With this first line, a Redis that is full or read-only refuses the script before any of it runs. */
const WRITES = '#!lua\n';
/** The same, but it runs on a full one. */
const WRITES_WHEN_FULL = '#!lua flags=allow-oom\n';
const PRELUDE = `local FORMAT = '${FORMAT}'\n${names}${permissions}${prelude}`;
const COMMIT = PRELUDE + onlineReplicas + bodies + trimLog + commit;
/** What goes in front of a script that loads objects. */
export const LOADING = names + bodies + load;

const SCRIPTS = {
  checkPermissions: permissions + checkPermissions,
  commit: WRITES + COMMIT,
  commitWhenFull: WRITES_WHEN_FULL + COMMIT,
  countReplicas: PRELUDE + onlineReplicas + countReplicas,
  get: PRELUDE + get,
  holdLeases: WRITES_WHEN_FULL + PRELUDE + holdLeases,
  readLog: PRELUDE + readLog,
  readParts: PRELUDE + readParts,
  scan: PRELUDE + scan,
  shrinkLog: WRITES_WHEN_FULL + PRELUDE + bodies + trimLog + shrinkLog,
};
type Name = keyof typeof SCRIPTS;
export type Arguments = readonly (string | number)[];

/** Runs a script, and returns its verdict followed by its results. */
export type RunScript = (name: Name, args: Arguments) => Promise<string[]>;

export function defineScripts(redis: Redis, prefix: string, lastSeen: () => number): RunScript {
  for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(`flotilla_${name}`, { lua, numberOfKeys: 1 });
  const commands = redis as Redis &
    Record<`flotilla_${Name}`, (key: string, args: Arguments, lastSeen: number) => Promise<string[]>>;
  const send = (name: Name, args: Arguments) => commands[`flotilla_${name}`](prefix, args, lastSeen());

  async function fail(name: Name, cause: unknown): Promise<never> {
    const { reason, message, hasNotRun } = failureOf(redis, cause);
    if (!hasNotRun && (name === 'commit' || name === 'commitWhenFull')) {
      throw new FlotillaError('OutcomeUnknown', `the write may or may not be stored. ${message}`, { cause });
    }
    // This names all that is lacking, where Redis names one command or none.
    if (reason === 'PermissionMissing' && name !== 'checkPermissions') await run('checkPermissions', [0]);
    throw new FlotillaError('ServiceUnavailable', message.replace('{PREFIX}:', prefix), { cause });
  }

  async function run(name: Name, args: Arguments): Promise<string[]> {
    if (redis.status !== 'ready') failing(redis)();
    const reply = await send(name, args).catch((cause: unknown) => fail(name, cause));
    const [verdict, format = ''] = reply;
    if (verdict !== 'format') return reply;
    throw unusable(format);
  }
  return run;
}

export const rowsOf = (flat: readonly string[], width: number): string[][] =>
  Array.from({ length: flat.length / width }, (_, row) => flat.slice(row * width, (row + 1) * width));
