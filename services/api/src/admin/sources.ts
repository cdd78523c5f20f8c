import type { Action, Authorizer, Caller } from '@flotilla/auth';
import { ignoring, Scope } from '@flotilla/base';
import type { Exclusions } from '@flotilla/kinds/template';
import type { RequestAccess } from '@flotilla/kube-server';
import type { Method, RpcClient } from '@flotilla/rpc';
import { type Ports, type Replica, replicasOf, type Service } from '@flotilla/runtime';
import { openRecords, type Records } from './records.ts';

/** An answer that is to say why nothing happens must not hang on the service that is the cause. */
const PATIENCE = 3000;

/** What one request is answered from. */
export interface Sources extends Records {
  readonly caller: Caller;
  readonly exclusions: Exclusions;
  /** Throws unless the caller may also do this. */
  readonly require: (action: Action) => void;
  readonly allows: (action: Action) => boolean;
  readonly replicasOf: (service: string) => Promise<Replica[]>;
  /** Nothing if no replica of the service answers, or the object has just gone. */
  readonly ask: <Request, Response>(
    service: Service,
    method: Method<Request, Response>,
    request: Request,
  ) => Promise<Response | undefined>;
  /** The store's revision, once that has passed this one or the time is up. */
  readonly revisionAfter: (revision: number, milliseconds: number) => Promise<number>;
}

export function openSources(
  ports: Ports<'cache' | 'clock' | 'objects' | 'tasks'>,
  authorizer: Authorizer,
  rpc: RpcClient,
  exclusions: Exclusions,
): (access: RequestAccess) => Sources {
  const { cache, clock, objects } = ports;
  const running = async (service: string) => replicasOf(service, await objects.store.leases());

  async function within<T>(milliseconds: number, attempt: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const scope = new Scope(ports.tasks.signal);
    const cancel = clock.after(milliseconds, scope.end);
    try {
      return await attempt(scope.signal);
    } catch (error) {
      if (scope.ended()) return undefined;
      throw error;
    } finally {
      cancel();
      scope.end();
    }
  }

  const shared: Omit<Sources, 'caller' | 'require' | 'allows'> = {
    ...openRecords(ports),
    exclusions,
    replicasOf: running,
    async ask(service, method, request) {
      for (const { address = '' } of await running(service)) {
        const answer = await within(PATIENCE, (signal) => rpc.call(address, method, request, { signal })).catch(
          ignoring('ServiceUnavailable', 'NotFound'),
        );
        if (answer) return answer;
      }
      return undefined;
    },
    async revisionAfter(revision, milliseconds) {
      await within(milliseconds, (signal) => cache.reached(revision + 1, signal));
      return cache.revision;
    },
  };
  return (access) => ({
    ...shared,
    caller: access.caller,
    require: (action) => access.require(action),
    allows: (action) => authorizer.allows(access.caller, action),
  });
}
