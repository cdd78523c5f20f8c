import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { FlotillaError, systemEnvironment } from '@flotilla/base';
import { type BackupSchedule, createLogger, scheduleBackups, serveProbes } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { RedisStore } from '@flotilla/store';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parseCount, parseInterval } from '../command-line/parsers.ts';
import { runUntilStopped } from '../process/lifetime.ts';
import { commonFlags, type CommonOptions, standaloneFlags, type StoreOptions } from './flags.ts';
import { redisAccess } from './stores.ts';

export interface ScheduleOptions extends StoreOptions {
  readonly redis?: string;
  readonly backupInterval: number;
  readonly backupKeep: number;
}

/** Variables and not flags, since any user of the machine can read those, and the URL may have a password. */
function variablesFor(url: string, options: ScheduleOptions): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('FLOTILLA_'))),
    FLOTILLA_REDIS: url,
    FLOTILLA_REDIS_PREFIX: options.redisPrefix,
    // They do not apply to the private Redis.
    ...(options.redis && {
      FLOTILLA_REDIS_PASSWORD_FILE: options.redisPasswordFile,
      FLOTILLA_REDIS_SENTINEL_PASSWORD_FILE: options.redisSentinelPasswordFile,
      FLOTILLA_REDIS_CA_FILE: options.redisCaFile,
      FLOTILLA_REDIS_CERT_FILE: options.redisCertFile,
      FLOTILLA_REDIS_KEY_FILE: options.redisKeyFile,
    }),
  };
}

/** A backup holds the whole store in memory. In a process of its own, it cannot hold up the services or fill their heap. */
const inChildProcess =
  (env: NodeJS.ProcessEnv): BackupSchedule['take'] =>
  async (output, signal) => {
    const child = spawn(process.execPath, [process.argv[1] ?? '', 'backup', '-'], {
      env,
      signal,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const ended = Promise.all([text(child.stderr), once(child, 'close'), pipeline(child.stdout, output)]);
    const [said] = await ended.finally(() => child.kill('SIGKILL'));
    if (child.exitCode === 0) return;
    const cause = said.includes('heap out of memory') ? 'it ran out of memory' : /^error: (.*)/m.exec(said)?.[1];
    throw new FlotillaError('InternalError', cause ?? `it ended with ${child.signalCode ?? child.exitCode ?? ''}`);
  };

export function startBackups(runtime: Runtime, directory: string, url: string, options: ScheduleOptions): void {
  scheduleBackups(runtime, {
    directory: resolve(directory),
    intervalMs: options.backupInterval,
    keep: options.backupKeep,
    take: inChildProcess(variablesFor(url, options)),
  });
}

function parseKeep(text: string): number {
  if (parseCount(text) === 0) throw new FlotillaError('BadRequest', 'It must be at least 1.');
  return parseCount(text);
}

export const backupDirFlag = () => flag('--backup-dir <dir>', 'take backups on a schedule, and keep them here');

export const scheduleFlags = [
  flag('--backup-interval <duration>', 'how often a backup is taken', parseInterval).default(3_600_000, '1h'),
  flag('--backup-keep <n>', 'how many of the newest are kept', parseKeep).default(48),
];

type StandaloneOptions = ScheduleOptions & CommonOptions & Readonly<Record<'redis' | 'host' | 'backupDir', string>>;

function run(options: StandaloneOptions): Promise<void> {
  const { redis, host, backupDir, metricsPort } = options;
  const log = createLogger(options.logLevel).child({ service: 'backups' });
  return runUntilStopped(async ({ defer }) => {
    // It opens nothing that is encrypted, and so needs no credentials.
    const store = await RedisStore.open(await redisAccess(redis, options));
    defer(() => store.close());
    const runtime = new Runtime(store, systemEnvironment, log);
    defer(() => runtime.stop());
    runtime.metrics.includeProcess();
    startBackups(runtime, backupDir, redis, options);
    if (metricsPort !== undefined) await serveProbes(runtime, { host, port: metricsPort });
    log.info({ directory: backupDir }, 'ready');
  });
}

export const scheduleBackupsCommand: CommandSpec = {
  usage: 'schedule-backups',
  description: 'keep taking backups, beside services that are run by serve',
  flags: [backupDirFlag().makeOptionMandatory(), ...scheduleFlags, ...standaloneFlags, ...commonFlags],
  examples: ['--redis redis://localhost:6379 --backup-dir /var/backups/flotilla --backup-interval 15m'],
  run,
};
