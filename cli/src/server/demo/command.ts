import { systemEnvironment } from '@flotilla/base';
import { createLogger, serveProbes } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { runUntilStopped } from '../lifetime.ts';
import type { CommonOptions } from '../options.ts';
import { openRedisStore } from '../stores.ts';
import { runExample } from './example.ts';
import { type MembersOptions, startMembers } from './members.ts';

/** The demo's members and example, for a control plane whose services run on their own. */
export function demo(options: MembersOptions & CommonOptions & { readonly redis: string }): Promise<void> {
  const { host, metricsPort } = options;
  const log = createLogger(options.logLevel).child({ service: 'demo' });
  return runUntilStopped(async (lifetime) => {
    const runtime = new Runtime(await openRedisStore(lifetime, log, options.redis, options), systemEnvironment, log);
    lifetime.defer(() => runtime.stop());
    const members = await startMembers(lifetime, runtime, options);
    console.log((await runExample(runtime, members)).join('\n'));
    if (metricsPort !== undefined) await serveProbes(runtime, { host, port: metricsPort });
    log.info('ready');
  });
}
