import { messageOf, pause, Scope, systemEnvironment } from '@flotilla/base';
import type { Logger } from '@flotilla/runtime';
import type { Lifetime } from '../process/lifetime.ts';

/** A poll, since a mounted Secret changes by a link that file watchers do not follow. */
const RELOAD_INTERVAL_MS = 2000;

/** Calls `reload` for as long as the process runs. While that fails, the process keeps what it last read. */
export function keepReloading(lifetime: Lifetime, log: Logger, what: string, reload: () => Promise<void>): void {
  const scope = new Scope();
  async function repeat(): Promise<void> {
    for (let lastCause: string | undefined; ;) {
      await pause(systemEnvironment.clock, RELOAD_INTERVAL_MS, scope.signal);
      if (scope.ended()) return;
      const cause = await reload().then(() => undefined, messageOf);
      if (cause && cause !== lastCause) log.error({ cause }, `cannot read ${what} again`);
      lastCause = cause;
    }
  }
  const repeating = repeat();
  lifetime.defer(() => {
    scope.end();
    return repeating;
  });
}
