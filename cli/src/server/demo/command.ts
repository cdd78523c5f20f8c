import { systemEnvironment } from '@flotilla/base';
import { createLogger, serveProbes } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { parsePort } from '../../command-line/parsers.ts';
import { commonFlags, type CommonOptions, standaloneFlags } from '../flags.ts';
import { runUntilStopped } from '../../process/lifetime.ts';
import { openRedisStore } from '../stores.ts';
import { runExample } from './example.ts';
import { type MembersOptions, startMembers } from './members.ts';

/** The demo's members and example, for a control plane whose services run on their own. */
function demo(options: MembersOptions & CommonOptions & { readonly redis: string }): Promise<void> {
  const { host, metricsPort } = options;
  const log = createLogger(options.logLevel).child({ service: 'demo' });
  return runUntilStopped(async (lifetime) => {
    const { store } = await openRedisStore(lifetime, log, options.redis, options);
    const runtime = new Runtime(store, systemEnvironment, log);
    lifetime.defer(() => runtime.stop());
    const members = await startMembers(lifetime, runtime, options);
    console.log((await runExample(runtime, members)).join('\n'));
    if (metricsPort !== undefined) await serveProbes(runtime, { host, port: metricsPort });
    log.info('ready');
  });
}

export const demoCommand: CommandSpec = {
  usage: 'demo',
  description: 'add three simulated members and an example to services that run on their own',
  flags: [
    ...standaloneFlags,
    flag('--hostname <name>', 'how the executor reaches the members, if not by --host'),
    flag('--first-port <n>', 'port of the first member, followed by the others; 0 takes any', parsePort).default(0),
    ...commonFlags,
  ],
  examples: ['--redis redis://localhost:6379'],
  run: demo,
};
