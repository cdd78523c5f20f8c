// A control plane in memory, for `flotilla plan`. It is all that a client sees of the services, the runtime and the store.
import type { StateLine } from '@flotilla/api';
import { retryingRaces, systemEnvironment } from '@flotilla/base';
import { SERVED_KINDS } from '@flotilla/kinds';
import { Cluster, type ClusterStatus } from '@flotilla/kinds/cluster';
import type { MaintenanceWindow } from '@flotilla/kinds/maintenance-window';
import { ROLLOUT_KINDS, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { keyOf, type KubeObject, revisionOf } from '@flotilla/kube';
import { collectionOf, isTemplateKind, type Kind, notFound } from '@flotilla/kube/kind';
import { DynamicView } from '@flotilla/runtime';
import { type Entry, entryOf, MemoryStore, put, type Store } from '@flotilla/store';
import type { Api } from '../../client/api.ts';
import { type SandboxServices, type SandboxSettings, withServices } from './services.ts';

export interface InitialState extends SandboxSettings {
  readonly objects: AsyncIterable<StateLine> | Iterable<StateLine>;
  /** Is called when the API serves, and no service has yet acted on the objects. */
  readonly beforeServices?: (sandbox: Pick<Sandbox, 'api' | 'list'>) => Promise<void>;
}

/** Each method that writes resolves once the services have nothing left to do. */
export interface Sandbox {
  /** Files go through the same API as they would on a control plane. */
  readonly api: Api;
  /** Resolves once the services have acted on all that was sent to `api`. */
  settle(): Promise<void>;
  list<T extends KubeObject>(...kinds: Kind<T>[]): readonly T[];
  findTemplate(identity: string): KubeObject | undefined;
  /** Writes spec and status at once, which the API would not. */
  updateClusters(names: readonly string[], change: (cluster: Cluster) => Cluster): Promise<void>;
  /** What the status leaves out is taken to be ideal: Ready, serving every kind, with room for anything. */
  reportClusterStatus(name: string, status: ClusterStatus | undefined): Promise<void>;
  /** Those whose room is not known. */
  unlimitedClusters(): string[];
  /** They are set aside as they arrive, so that every rollout is at its end. */
  rolloutPolicies(): RolloutPolicy[];
  /** Likewise, so that no change waits for one. */
  maintenanceWindows(): MaintenanceWindow[];
}

/** Its stages wait for approvals, and for nothing that passes by itself. */
function withoutDelays(policy: RolloutPolicy): RolloutPolicy {
  const stages = policy.spec.stages.map(({ soak, windows, job, ...stage }) => stage);
  return { ...policy, spec: { ...policy.spec, stages } };
}

async function storeWith(objects: InitialState['objects'], keepsRollouts = false): Promise<Store> {
  const hurried = keepsRollouts ? ROLLOUT_KINDS.map(collectionOf) : [];
  const collections = new Map<string, Entry[]>();
  for await (const { collection, object } of objects) {
    const entries = collections.get(collection) ?? [];
    const loaded = hurried.includes(collection) ? withoutDelays(object as RolloutPolicy) : object;
    entries.push(entryOf(keyOf(object.metadata), revisionOf(object), loaded));
    collections.set(collection, entries);
  }
  const store = new MemoryStore(systemEnvironment.clock);
  for (const [collection, entries] of collections) store.load(collection, entries);
  return store;
}

const readerOf = ({ runtime, api }: Omit<SandboxServices, 'members'>): Pick<Sandbox, 'api' | 'list'> => ({
  api,
  list: (...kinds) => runtime.cache.view(...kinds).values(),
});

function sandboxOf({ runtime, api, members }: SandboxServices): Sandbox {
  const { cache, objects } = runtime;
  const templates = new DynamicView(cache, SERVED_KINDS, isTemplateKind);
  return {
    ...readerOf({ runtime, api }),
    settle: () => runtime.settle(),
    findTemplate: (identity) => templates.find(identity)?.object,
    async updateClusters(names, change) {
      for (const name of names) {
        await retryingRaces(async () => {
          const cluster = await objects.get(Cluster, { name });
          if (!cluster) throw notFound(Cluster, name);
          await objects.write(put(Cluster, cluster, change(cluster)));
        });
      }
      await runtime.settle();
    },
    async reportClusterStatus(name, status) {
      await members.describe(name, status);
      await runtime.settle();
    },
    unlimitedClusters: () => [...members.withUnknownRoom],
    rolloutPolicies: () => [...members.rolloutPolicies.values()],
    maintenanceWindows: () => [...members.windows.values()],
  };
}

/** `namespace` is the default of the sandbox's `api`. */
export async function withSandbox<T>(
  { objects, beforeServices, ...settings }: InitialState,
  namespace: string | undefined,
  use: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const store = await storeWith(objects, settings.keepsRollouts);
  return withServices(
    { ...settings, store, beforeServices: beforeServices && ((services) => beforeServices(readerOf(services))) },
    namespace,
    (services) => use(sandboxOf(services)),
  );
}
