import { createLogger, type Service, SERVICES } from '@flotilla/runtime';
import { Argument } from 'commander';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parseHostAndPort, parsePort, parseSwitch } from '../command-line/parsers.ts';
import { apiPortFlag, GRPC_PORTS, serviceFlags, standaloneFlags } from './flags.ts';
import { runUntilStopped } from '../process/lifetime.ts';
import { type ServiceOptions, startServices } from './services.ts';
import { openRedisStore } from './stores.ts';

function serve(service: Service, options: ServiceOptions & { readonly redis: string }): Promise<void> {
  const log = createLogger(options.logLevel).child({ service });
  return runUntilStopped(async (lifetime) => {
    const opened = await openRedisStore(lifetime, log, options.redis, options);
    const started = await startServices(lifetime, log, opened, [service], options);
    await started.announce();
    log.info({ api: started.server, grpc: started.grpcAddress }, 'ready');
  });
}

export const serveCommand: CommandSpec = {
  usage: 'serve',
  description: 'run one service',
  arguments: [new Argument('<service>').choices(SERVICES)],
  flags: [
    ...standaloneFlags,
    apiPortFlag,
    flag(
      '--grpc-port <n>',
      `gRPC port (default: ${Object.entries(GRPC_PORTS)
        .map((pair) => pair.join(' '))
        .join(', ')})`,
      parsePort,
    ),
    flag('--interpreter <host:port>', 'where the interpreter is (default: any that is running)', parseHostAndPort),
    flag('--advertise <host:port>', 'how other services reach this one, if not by --host', parseHostAndPort),
    flag('--expect-backups [on]', 'have the api report it if schedule-backups is not running', parseSwitch),
    ...serviceFlags,
  ],
  examples: ['scheduler --redis redis://localhost:6379'],
  run: serve,
};
