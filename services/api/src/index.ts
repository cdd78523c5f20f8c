// The api service: Kubernetes' REST protocol, the admin queries, the console, the cluster proxy and the fleet view.
import { type Authorities, checkEscalation } from '@flotilla/auth';
import { ignoring } from '@flotilla/base';
import { SERVED_KINDS } from '@flotilla/kinds';
import { isBundledDefinition } from '@flotilla/kinds/bundled-definition';
import type { Exclusions } from '@flotilla/kinds/template';
import { type KubeServerOptions, serveKubernetes, type ServerPorts } from '@flotilla/kube-server';
import type { ScriptPool } from '@flotilla/lua';
import type { RpcClient, StreamClient } from '@flotilla/rpc';
import { openStorageCaps, type Ports, type StorageSettings } from '@flotilla/runtime';
import { checkTokenSecret } from './account-tokens/admission.ts';
import type { Planner } from './actions/preview/planner.ts';
import { actionRoutes } from './actions/routes.ts';
import { doctorQuery } from './admin/doctor.ts';
import { fleetSearchQuery } from './admin/fleet-search.ts';
import { openQueryContexts } from './admin/open-contexts.ts';
import { type EncryptionSource, rotationQuery } from './admin/rotation.ts';
import { adminRoutes } from './admin/routes.ts';
import { autoscalerWarnings } from './admission/autoscalers.ts';
import { guardDeletions } from './admission/deletions.ts';
import { networkWarnings } from './admission/network.ts';
import { admitUnderQuotas } from './admission/quotas.ts';
import { admitRollouts } from './admission/rollouts.ts';
import { admitScripts } from './admission/scripts.ts';
import { warnIfSkipped } from './admission/skipped.ts';
import { consoleRoutes, serveConsoleLocally } from './console.ts';
import { startApiControllers } from './controllers.ts';
import { openDeploymentHistory } from './deployments/index.ts';
import { type DoctorOptions, openDoctor } from './doctor/index.ts';
import { hintAtEmptyLists, podCommandRefusal, withPodsLast } from './fleet-view/hints.ts';
import { fleetView } from './fleet-view/index.ts';
import { placeHooks } from './helm/hooks.ts';
import { clusterProxy } from './members/cluster-proxy.ts';
import { memberProxy } from './members/proxy.ts';
import { metricsApis } from './metrics-apis/index.ts';
import { measureControlPlane } from './monitoring/control-plane.ts';
import { measureFleet } from './monitoring/fleet.ts';
import { memberReaders } from './pods/member-reader.ts';
import { admitRegistries } from './search-cache/admission.ts';
import { searchCache, searchDiscovery } from './search-cache/index.ts';
import { searchReplicas } from './search-cache/replicas.ts';
import { checkCapChange } from './storage/admission.ts';
import { measureStorage } from './storage/metrics.ts';
import { admitTemplates } from './templates/admission.ts';

export { startApiControllers } from './controllers.ts';
export type { ConsoleLink } from './actions/console-link.ts';
export type { ActionPlan, Planner, PlanWorkerReply } from './actions/preview/planner.ts';
export type { Replies } from './admin/replies.ts';
export type { StateHeader, StateLine } from './admin/state.ts';

export interface ApiOptions extends Pick<KubeServerOptions, 'address' | 'tls' | 'auth' | 'audit'> {
  readonly scripts: ScriptPool;
  readonly rpc: RpcClient & StreamClient;
  readonly authorities: Authorities;
  /** A store in memory has none. */
  readonly encryption?: EncryptionSource;
  /** The detector's, which a plan must know. */
  readonly exclusions: Exclusions;
  /** Whether the autoscaler's syncer is turned on, which an explanation must know. */
  readonly replicasSyncer?: boolean;
  readonly enforceQuotas: boolean;
  readonly storage?: StorageSettings;
  /** A copy in memory has none. */
  readonly doctor?: DoctorOptions;
  /** Without one, actions have no preview. */
  readonly planner?: Planner;
  readonly consoleFiles: URL;
  /** Also serves the console there, with no TLS and on loopback. */
  readonly consolePort?: number;
  /** Taken in its place, if it is free. */
  readonly preferredConsolePort?: number;
}

/** Returns the ports that it listens on. */
export async function startApi(
  ports: ServerPorts & Ports<'controllers'>,
  options: ApiOptions,
): Promise<{ port: number; consolePort?: number }> {
  const { scripts, auth, authorities, rpc, consoleFiles, doctor } = options;
  let { consolePort } = options;
  await startApiControllers(ports, {
    tokens: auth.accountTokens,
    get ca() {
      return authorities.bundle;
    },
    onChange: (listener) => authorities.onChange(listener),
  });
  const members = memberProxy(ports, rpc);
  const [proxy, checkScripts] = [clusterProxy(ports, members), admitScripts(ports, scripts)];
  const view = fleetView(ports, auth.authorizer, members, proxy.upgrade);
  const [askSearch, registries] = [searchReplicas(ports, rpc), admitRegistries(ports)];
  const [checkDeletion, rollouts] = [guardDeletions(ports.cache), admitRollouts(ports, auth.authorizer)];
  const storageCaps = openStorageCaps(ports, options.storage);
  measureStorage(ports, storageCaps);
  const placeHook = placeHooks(ports, auth.authorizer, storageCaps);
  const warnOfServices = networkWarnings(ports);
  const warnOfAutoscalers = autoscalerWarnings(ports);
  const [templates, quotas] = [admitTemplates(ports, rpc), admitUnderQuotas(ports, options.enforceQuotas)];
  const queries = openQueryContexts(ports, auth.authorizer, rpc, memberReaders(ports, members), {
    ...options,
    storageCaps,
    askSearch,
  });
  if (doctor) measureControlPlane(ports, queries.fleet, doctor);
  measureFleet(ports, queries.fleet);
  const port = await serveKubernetes(ports, {
    ...options,
    kinds: withPodsLast(SERVED_KINDS),
    isReplaceable: isBundledDefinition,
    storageCaps,
    async admitWrite(kind, draft, stored, caller) {
      checkEscalation(auth.authorizer, caller, kind, draft, stored);
      checkTokenSecret(auth.authorizer, caller, draft, stored);
      checkCapChange(auth.authorizer, caller, kind, draft, stored);
      await checkScripts(kind, draft, stored);
      await registries.check(kind, draft, stored);
      return rollouts.write(kind, draft, stored, caller);
    },
    ...templates,
    async completeWrite(write) {
      const { object, alongside = [] } = await templates.completeWrite(write);
      return { object, alongside: [...alongside, ...(await quotas.charge(write))] };
    },
    ...openDeploymentHistory(ports, storageCaps),
    afterWrite: async (write) => [
      ...warnIfSkipped(write, options.exclusions),
      ...(await warnOfAutoscalers(write)),
      ...(await warnOfServices(write)),
      ...(await registries.warningsFor(write)),
      ...quotas.warningsFor(write),
      ...(await placeHook(write)),
    ],
    checkDelete(object, caller) {
      checkDeletion(object);
      rollouts.delete(object, caller);
    },
    afterList: hintAtEmptyLists(ports),
    extensions: [...metricsApis(ports, rpc, auth.authorizer, options.exclusions), podCommandRefusal, searchDiscovery],
    plugins: [
      adminRoutes(
        queries,
        [
          fleetSearchQuery(ports, auth.authorizer, members),
          rotationQuery(auth, options.encryption),
          ...(doctor ? [doctorQuery(openDoctor(ports, queries.fleet, rpc, doctor))] : []),
        ],
        actionRoutes(ports, queries, { ...options, consolePort: () => consolePort }),
      ),
      consoleRoutes(consoleFiles),
      proxy.plugin,
      view.plugin,
      searchCache(ports, auth.authorizer, members, askSearch),
    ],
    upgrade: (request, socket, access) => view.upgrade({ request, socket, access }),
    async onReady(answer) {
      if (consolePort === undefined) return;
      const serveAt = (port: number) => serveConsoleLocally(ports, port, answer);
      const preferred = options.preferredConsolePort;
      consolePort =
        (preferred && (await serveAt(preferred).catch(ignoring('ServiceUnavailable')))) ?? (await serveAt(consolePort));
    },
  });
  return { port, consolePort };
}
