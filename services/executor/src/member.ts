import {
  discover,
  type Endpoint,
  type KubeClient,
  Mirror,
  type MirrorSpec,
  pathOf,
  type ResourceType,
} from '@flotilla/kube-client';
import { hasCode, jsonEqual, type KubeObject, Mark, messageOf, Scope, stringAt, withMetadata } from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import { nodeFacts, type NodeFacts, podFacts, type PodFacts, summarize, UNFINISHED_PODS } from './clusters/capacity.ts';
import type { Probe } from './clusters/readiness.ts';
import type { Survey } from './clusters/survey.ts';

export interface MemberEvents {
  onNodesChanged(): void;
  onCopyChanged(copy: KubeObject): void;
}

/** The connection to one cluster, and what is mirrored from it. It is replaced whole when the credentials change. */
export class Member {
  readonly #scope: Scope;
  readonly #copies = new Map<string, Mirror<KubeObject>>();
  #nodes?: Mirror<NodeFacts>;
  #pods?: Mirror<PodFacts>;

  constructor(
    private readonly runtime: Runtime,
    readonly endpoint: Endpoint,
    readonly client: KubeClient,
    private readonly events: MemberEvents,
  ) {
    this.#scope = new Scope(runtime.signal);
    this.signal.addEventListener('abort', () => runtime.spawn(client.close()));
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  close(): void {
    this.#scope.end();
  }

  async probe(): Promise<Probe> {
    const ask = (path: string) => this.client.request('GET', path, { accept: '*/*', signal: this.signal });
    try {
      await ask('/readyz').catch((error: unknown) =>
        hasCode(error, 'NotFound') ? ask('/healthz') : Promise.reject(error as Error),
      );
      return { result: 'healthy' };
    } catch (error) {
      return { result: hasCode(error, 'InternalError') ? 'unhealthy' : 'unreachable', cause: messageOf(error) };
    }
  }

  async survey(): Promise<Survey> {
    const { client, signal } = this;
    const [version, apis, capacity] = await Promise.allSettled([
      client.request('GET', '/version', { signal }).then((reply) => stringAt(reply, 'gitVersion')),
      discover(client, signal),
      this.#capacity(),
    ]);
    return { version, apis, capacity };
  }

  /** The managed objects of one kind, by key. A kind is followed from when it is first asked for. */
  copiesOf(type: ResourceType): Promise<ReadonlyMap<string, KubeObject>> {
    const path = pathOf(type);
    const mirror =
      this.#copies.get(path) ??
      this.#follow({
        path,
        selectors: { labelSelector: `${Mark.managed}=true` },
        reduce: (copy) => withMetadata(copy, { managedFields: undefined }),
        onChange: (before, after) => {
          for (const copy of [before, after]) if (copy) this.events.onCopyChanged(copy);
        },
      });
    this.#copies.set(path, mirror);
    return mirror.read(this.signal);
  }

  async #capacity() {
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
    return summarize([...nodes.values()], [...pods.values()]);
  }

  #follow<T>(spec: MirrorSpec<T>): Mirror<T> {
    const mirror = new Mirror(this.client, this.runtime.clock, spec);
    this.runtime.spawn(mirror.run(this.signal));
    return mirror;
  }
}
