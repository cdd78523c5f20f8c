import { hasCode, messageOf, Scope } from '@flotilla/base';
import { jsonEqual, stringAt } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { Mark } from '@flotilla/kinds/work';
import { type KubeObject, withMetadata } from '@flotilla/kube';
import {
  discover,
  type Endpoint,
  type KubeClient,
  Mirror,
  type MirrorSpec,
  pathOf,
  type ResourceType,
} from '@flotilla/kube-client';
import type { Lane, Runtime } from '@flotilla/runtime';
import { nodeFacts, type NodeFacts, podFacts, type PodFacts, summarize, UNFINISHED_PODS } from './clusters/capacity.ts';
import type { Probe } from './clusters/readiness.ts';
import type { Survey } from './clusters/survey.ts';
import { workKeyOf } from './works/copy.ts';
import { Echoes } from './works/echoes.ts';
import { Repairs } from './works/repairs.ts';

/** Nothing is decided by it, and asking at each probe would be a quarter of the requests of a fleet at rest. */
const VERSION_INTERVAL = 60_000;

type ResourceModels = Cluster['spec']['resourceModels'];

export interface MemberEvents {
  onNodesChanged(): void;
  onCopyChanged(workKey: string, lane: Lane): void;
}

/** The connection to one cluster, and what is mirrored from it. It is replaced whole when the credentials change. */
export class Member {
  readonly #scope: Scope;
  readonly #copies = new Map<string, { mirror: Mirror<KubeObject>; scope: Scope }>();
  readonly repairs: Repairs;
  readonly echoes = new Echoes();
  /** When a create was last sent of which it is not known whether it has arrived, or ever will. */
  doubtAt = -Infinity;
  #version?: { readonly name: string | undefined; readonly at: number };
  #nodes?: Mirror<NodeFacts>;
  #pods?: Mirror<PodFacts>;

  constructor(
    private readonly runtime: Runtime,
    readonly endpoint: Endpoint,
    readonly client: KubeClient,
    private readonly events: MemberEvents,
  ) {
    this.#scope = new Scope(runtime.signal);
    this.repairs = new Repairs(runtime.clock);
    this.signal.addEventListener('abort', () => runtime.spawn(client.close()));
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  noteDoubt(): void {
    this.doubtAt = this.runtime.clock.now();
  }

  close(): void {
    this.#scope.end();
  }

  async probe(): Promise<Probe> {
    const ask = (path: string) =>
      this.client.request('GET', path, { accept: '*/*', patient: false, signal: this.signal });
    try {
      await ask('/readyz').catch((error: unknown) =>
        hasCode(error, 'NotFound') ? ask('/healthz') : Promise.reject(error as Error),
      );
      return { result: 'healthy' };
    } catch (error) {
      return { result: hasCode(error, 'InternalError') ? 'unhealthy' : 'unreachable', cause: messageOf(error) };
    }
  }

  async survey(models: ResourceModels): Promise<Survey> {
    const { client, signal } = this;
    const [version, apis, capacity] = await Promise.allSettled([
      this.#kubernetesVersion(),
      discover(client, signal),
      this.#capacity(models),
    ]);
    return { version, apis, capacity };
  }

  /** The managed objects of one kind, by key. A kind is followed from when it is first asked for. */
  copiesOf(type: ResourceType, kind: string): Promise<ReadonlyMap<string, KubeObject>> {
    const key = `${type.apiVersion}/${kind}`;
    const followed = this.#copies.get(key) ?? this.#followCopies(type);
    this.#copies.set(key, followed);
    return followed.mirror.read(followed.scope.signal);
  }

  /** Lets go of what is no longer needed. `isInUse` is asked about each `apiVersion/Kind` that is being followed. */
  tidy(isInUse: (type: string) => boolean): void {
    this.repairs.forgetCalm();
    for (const [key, { scope }] of this.#copies) {
      if (isInUse(key)) continue;
      scope.end();
      this.#copies.delete(key);
    }
  }

  #followCopies(type: ResourceType) {
    const scope = new Scope(this.signal);
    const spec: MirrorSpec<KubeObject> = {
      path: pathOf(type),
      selectors: { labelSelector: `${Mark.managed}=true` },
      reduce: (copy) => withMetadata(copy, { managedFields: undefined }),
      onChange: (before, after, listed) => {
        const lane = listed ? 'backlog' : 'urgent';
        for (const key of new Set([before, after].map((copy) => copy && workKeyOf(copy)))) {
          if (key) this.echoes.unlessEcho(key, after, () => this.events.onCopyChanged(key, lane));
        }
      },
    };
    return { scope, mirror: this.#follow(spec, scope.signal) };
  }

  async #kubernetesVersion(): Promise<string | undefined> {
    const at = this.runtime.clock.now();
    if (!this.#version || at >= this.#version.at + VERSION_INTERVAL) {
      const reply = await this.client.request('GET', '/version', { signal: this.signal });
      this.#version = { name: stringAt(reply, 'gitVersion'), at };
    }
    return this.#version.name;
  }

  async #capacity(models: ResourceModels) {
    this.#nodes ??= this.#follow({
      path: '/api/v1/nodes',
      reduce: nodeFacts,
      onChange: (before, after) => {
        if (!jsonEqual(before, after)) this.events.onNodesChanged();
      },
    });
    this.#pods ??= this.#follow({
      path: '/api/v1/pods',
      selectors: { fieldSelector: UNFINISHED_PODS },
      reduce: podFacts,
    });
    const [nodes, pods] = await Promise.all([this.#nodes.read(this.signal), this.#pods.read(this.signal)]);
    const facts = [...pods.values()];
    return {
      summary: summarize([...nodes.values()], facts, models),
      stuckPods: facts.flatMap(({ stuck }) => stuck ?? []),
    };
  }

  #follow<T>(spec: MirrorSpec<T>, signal = this.signal): Mirror<T> {
    const mirror = new Mirror(this.client, this.runtime.clock, spec);
    this.runtime.spawn(mirror.run(signal));
    return mirror;
  }
}
