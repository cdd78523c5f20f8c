import { createLogger, type Service } from '@flotilla/runtime';
import { runUntilStopped } from './lifetime.ts';
import { type ServiceOptions, startServices } from './services.ts';
import { openRedisStore } from './stores.ts';

export function serve(service: Service, options: ServiceOptions & { readonly redis: string }): Promise<void> {
  const log = createLogger(options.logLevel).child({ service });
  return runUntilStopped(async (lifetime) => {
    const store = await openRedisStore(lifetime, log, options.redis, options);
    const started = await startServices(lifetime, log, store, [service], options);
    await started.announce();
    log.info({ api: started.server, grpc: started.grpcAddress }, 'ready');
  });
}
