import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FlotillaError, systemEnvironment } from '@flotilla/base';
import { createLogger, type Logger, SERVICES } from '@flotilla/runtime';
import type { Runtime } from '@flotilla/runtime/process';
import { findRedisProgram, MemoryStore } from '@flotilla/store';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parsePort, parseSwitch } from '../command-line/parsers.ts';
import { invocation, shellPath } from '../terminal/shell.ts';
import { keepConsolePort, lastConsolePort } from './console-port.ts';
import { runExample } from './demo/example.ts';
import { MEMBERS, membersConfigPath, startMembers } from './demo/members.ts';
import { startTour, TOUR_MEMBERS } from './demo/tour/index.ts';
import { apiPortFlag, GRPC_PORTS, serviceFlags } from './flags.ts';
import { type Lifetime, runUntilStopped } from '../process/lifetime.ts';
import { backupDirFlag, scheduleFlags, type ScheduleOptions, startBackups } from './scheduled-backups.ts';
import { kubeconfigPath } from './kubeconfig.ts';
import { type ServiceOptions, startServices } from './services.ts';
import { noRedisProgram, openRedisStore, runPrivateRedis } from './stores.ts';

interface UpOptions extends Omit<ServiceOptions, 'host'>, ScheduleOptions {
  readonly grpcPort: number;
  readonly backupDir?: string;
  readonly demo?: boolean;
  readonly tour?: boolean;
}

/** Its URL, or nothing for a demo that has to run in memory. */
async function findRedis(lifetime: Lifetime, log: Logger, options: UpOptions): Promise<string | undefined> {
  const { redis, dataDir, demo, backupDir } = options;
  if (redis) return redis;
  const program = findRedisProgram();
  if (program) return runPrivateRedis(lifetime, log, program, dataDir);
  if (!demo || backupDir) throw noRedisProgram();
  console.log('There is no redis-server here, so the demo runs in memory: nothing is kept when it stops.\n');
  return undefined;
}

async function startDemo(lifetime: Lifetime, runtime: Runtime, gateway: string, { dataDir, tour }: UpOptions) {
  const specs = tour ? [...MEMBERS, ...TOUR_MEMBERS] : MEMBERS;
  const members = await startMembers(lifetime, runtime, { dataDir, host: '127.0.0.1', firstPort: 0 }, specs);
  if (tour) startTour(lifetime, runtime, members, { dataDir, gateway });
  return {
    report: [
      '',
      ...(await runExample(runtime, members)),
      ...(tour ? ['', 'The console also shows the applications of examples/tour, on east, west and edge.'] : []),
    ],
    suggestions: [
      '  kubectl scale deployment web --replicas 9',
      `  ${invocation()} explain deployment/web`,
      `  kubectl --kubeconfig ${shellPath(membersConfigPath(dataDir))} --context member1 get deployments`,
    ],
  };
}

function up(options: UpOptions): Promise<void> {
  if (options.tour && !options.demo) throw new FlotillaError('BadRequest', '--tour needs --demo');
  const log = createLogger(options.logLevel);
  const kubeconfig = kubeconfigPath(options.dataDir);
  return runUntilStopped(async (lifetime) => {
    const url = await findRedis(lifetime, log, options);
    const opened = url
      ? await openRedisStore(lifetime, log, url, options)
      : { store: new MemoryStore(systemEnvironment.clock) };
    await rm(kubeconfig, { force: true });
    const lastPort = options.consolePort ? undefined : await lastConsolePort(options.dataDir);
    const started = await startServices(lifetime, log, opened, SERVICES, {
      auditLog: join(options.dataDir, 'audit.log'),
      ...options,
      host: '127.0.0.1',
      preferredConsolePort: lastPort,
    });
    if (url && options.backupDir) startBackups(started.runtime, options.backupDir, url, options);
    if (started.consolePort) await keepConsolePort(options.dataDir, started.consolePort);
    const hasMoved = lastPort !== undefined && lastPort !== started.consolePort;
    const demo = options.demo
      ? await startDemo(lifetime, started.runtime, started.grpcAddress ?? '', options)
      : undefined;
    await started.announce();

    const lines = [
      'Flotilla is running. Ctrl-C stops it.',
      `  Kubernetes API  ${started.server ?? ''}`,
      `  gRPC            ${started.grpcAddress ?? ''}`,
      `  Console         ${started.consoleLink || ''}`,
      ...(hasMoved ? [`The console has a new address, because its last port, ${lastPort}, is in use.`] : []),
      ...(demo?.report ?? []),
      '',
      'Try, in another terminal:',
      `  export KUBECONFIG=${shellPath(kubeconfig)}`,
      '  kubectl get clusters',
      `  ${invocation()} console --local`,
      ...(demo?.suggestions ?? []),
    ];
    console.log(lines.join('\n'));
  });
}

export const upCommand: CommandSpec = {
  usage: 'up',
  description: 'run all the services in this process, on loopback',
  flags: [
    flag('--demo [on]', 'add three simulated members and apply an example', parseSwitch),
    flag('--tour [on]', 'with --demo, add three more clusters, and applications that show each feature', parseSwitch),
    flag('--redis <url>', 'use this Redis, and not a private one in the data directory'),
    apiPortFlag,
    flag('--grpc-port <n>', 'port of the Scheduler and the other gRPC services', parsePort).default(
      GRPC_PORTS.scheduler,
    ),
    flag('--console-port <n>', 'port of the console, over HTTP; 0 takes the last one, or any', parsePort).default(0),
    backupDirFlag(),
    ...scheduleFlags,
    ...serviceFlags,
  ],
  examples: ['--demo', '--data-dir /var/lib/flotilla'],
  run: up,
};
