// The real services on the memory store, with nothing behind them.
import { startApi, type StateHeader } from '@flotilla/api';
import { Authorities, createCredentials, openAuth, ServerTls } from '@flotilla/auth';
import { systemEnvironment } from '@flotilla/base';
import { startBinding } from '@flotilla/binding';
import { startDetector } from '@flotilla/detector';
import { startInterpreter } from '@flotilla/interpreter';
import type { Reservation } from '@flotilla/kinds/binding';
import { DEFAULT_EXCLUSIONS, type Exclusions } from '@flotilla/kinds/template';
import { startNetworkWithoutMembers } from '@flotilla/network';
import { InProcessRpc, openInterpreter } from '@flotilla/rpc';
import { createLogger, openStorageCaps } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { DEFAULT_MOVE_SETTINGS, startScheduler } from '@flotilla/scheduler';
import type { Store } from '@flotilla/store';
import { Api } from '../../client/api.ts';
import { CONSOLE_FILES } from '../console-files.ts';
import { newScriptPool } from '../../process/script-pool.ts';
import { type IdealMembers, startIdealMembers } from './ideal-members.ts';

export interface SandboxServices {
  readonly runtime: Runtime;
  readonly api: Api;
  readonly members: IdealMembers;
}

export interface SandboxSettings {
  readonly exclusions?: Exclusions;
  readonly enforceQuotas?: boolean;
  /** The room that is taken by the objects that are left out. */
  readonly reserved?: readonly Reservation[];
  readonly storage?: StateHeader['storage'];
  /** Rollouts go on from their histories until they need a person. Otherwise each is taken to its end. */
  readonly keepsRollouts?: boolean;
}

interface ServiceOptions extends SandboxSettings {
  readonly store: Store;
  readonly beforeServices?: (services: Omit<SandboxServices, 'members'>) => Promise<void>;
}

/** A plan shows where things end up, and not how long they take. */
const AT_ONCE = { ...DEFAULT_MOVE_SETTINGS, resourceEvictionRate: Infinity, unhealthyClusterThreshold: 1 };

export async function withServices<T>(
  {
    store,
    exclusions = DEFAULT_EXCLUSIONS,
    enforceQuotas = true,
    reserved,
    storage,
    keepsRollouts = false,
    beforeServices,
  }: ServiceOptions,
  namespace: string | undefined,
  use: (services: SandboxServices) => Promise<T>,
): Promise<T> {
  const runtime = new Runtime(store, systemEnvironment, createLogger('silent'));
  const [rpc, scripts] = [new InProcessRpc(), newScriptPool()];
  try {
    const { authority, tokens } = await createCredentials();
    const authorities = Authorities.of(authority);
    const { port } = await startApi(runtime, {
      address: { host: '127.0.0.1', port: 0 },
      tls: await ServerTls.start(runtime, { authorities, names: [] }),
      auth: openAuth(runtime, { authorities, tokens }),
      audit: () => undefined,
      consoleFiles: CONSOLE_FILES,
      scripts,
      rpc,
      authorities,
      exclusions,
      enforceQuotas,
      storage,
    });
    const api = new Api(
      { server: `https://127.0.0.1:${port}`, ca: authority.cert, token: tokens.admin, namespace },
      'the plan',
    );
    const interpreter = openInterpreter(runtime, rpc, 'interpreter');
    await startInterpreter(runtime, rpc.host('interpreter'), scripts);
    await beforeServices?.({ runtime, api });
    const members = await startIdealMembers(runtime, { keepsRollouts });
    await startScheduler(runtime, rpc.host('scheduler'), rpc, { ...AT_ONCE, enforceQuotas }, reserved);
    await startDetector(runtime, rpc.host('detector'), interpreter, { exclusions, enforceQuotas });
    await startBinding(runtime, rpc.host('binding'), () => interpreter, {
      exclusions,
      enforceQuotas,
      takesJobsAsComplete: true,
    });
    await startNetworkWithoutMembers(runtime);
    await runtime.settle();
    for (const [name, used] of Object.entries(storage?.used ?? {})) openStorageCaps(runtime).assumeUse(name, used);
    return await use({ runtime, api, members }).finally(() => api.close());
  } finally {
    await runtime.stop();
    await scripts.close();
  }
}
