// What a member is asked about itself.
import { hasCode, messageOf, timestamp, withTimeout } from '@flotilla/base';
import { jsonEqual, stringAt } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import type { Cluster, Survey } from '@flotilla/kinds/cluster';
import { discover, type Informer } from '@flotilla/kube-client';
import type { Member } from '../member.ts';
import {
  nodeFacts,
  type NodeFacts,
  podFacts,
  type PodFacts,
  type StuckPod,
  summarize,
  UNFINISHED_PODS,
} from './capacity.ts';
import { MemberQuotas } from './quotas.ts';

/** `silent` is what the control plane makes of an agent that it does not hear from. */
export type Probe =
  | { readonly result: 'healthy' }
  | {
      readonly result: 'unreachable' | 'unhealthy' | 'misconfigured' | 'silent';
      readonly cause: string;
      /** For how long the member had been silent when the probe gave up. */
      readonly silentMs?: number;
    };

export interface Findings {
  readonly survey: Survey;
  /** None if the pods cannot be seen. */
  readonly stuckPods: readonly StuckPod[];
}

/** Nothing is decided by it, and asking at each probe would be a quarter of the requests of a fleet at rest. */
const VERSION_INTERVAL_MS = 60_000;

const PROBE_TIMEOUT_MS = 10_000;

type ResourceModels = Cluster['spec']['resourceModels'];

const valueOf = <T>(part: PromiseSettledResult<T>) => (part.status === 'fulfilled' ? part.value : undefined);
const faultOf = (part: PromiseSettledResult<unknown>) =>
  part.status === 'rejected' ? messageOf(part.reason) : undefined;

/** Follows a member's nodes, pods and quotas from the first survey on. */
export class Surveyor {
  /** Its nodes or its APIs have changed, so the next survey should not wait for its turn. */
  readonly changes = new Channel<object>('surveys');
  readonly quotas: MemberQuotas;
  #version?: { readonly name: string | undefined; readonly at: number };
  #nodes?: Informer<NodeFacts>;
  #pods?: Informer<PodFacts>;

  constructor(private readonly member: Member) {
    this.quotas = new MemberQuotas(member);
    member.apiChanges.subscribe(() => this.changes.emit({}));
  }

  probe(): Promise<Probe> {
    const { member } = this;
    return withTimeout(member.clock, PROBE_TIMEOUT_MS, member.signal, async (signal) => {
      const probe = await this.#askHealth(signal);
      if (probe.result === 'healthy' || !signal.aborted || member.signal.aborted) return probe;
      // Or each probe could find another dead connection, and a healthy member would turn NotReady.
      member.reconnect();
      return { result: 'unreachable', cause: `no answer in ${PROBE_TIMEOUT_MS / 1000} s`, silentMs: PROBE_TIMEOUT_MS };
    });
  }

  async #askHealth(signal: AbortSignal): Promise<Probe> {
    const { client } = this.member;
    const ask = (path: string) => client.request('GET', path, { accept: '*/*', retryWhenThrottled: false, signal });
    try {
      await ask('/readyz').catch((error: unknown) =>
        hasCode(error, 'NotFound') ? ask('/healthz') : Promise.reject(error as Error),
      );
      return { result: 'healthy' };
    } catch (error) {
      return { result: hasCode(error, 'InternalError') ? 'unhealthy' : 'unreachable', cause: messageOf(error) };
    }
  }

  async survey(models: ResourceModels): Promise<Findings> {
    const { client, signal } = this.member;
    const asking = this.#kubernetesVersion();
    const [version, apis, capacity, quotaFault] = await Promise.allSettled([
      asking,
      // In turn. A connection that only this rare request needed would be closed and opened again each time.
      Promise.allSettled([asking]).then(() => discover(client, signal)),
      this.#capacity(models),
      this.quotas.survey(),
    ]);
    const survey = {
      kubernetesVersion: valueOf(version),
      apiEnablements: valueOf(apis),
      apiFault: faultOf(apis),
      capacity: valueOf(capacity)?.summary,
      capacityFault: faultOf(capacity),
      quotaFault: valueOf(quotaFault) ?? faultOf(quotaFault),
    };
    return { survey, stuckPods: valueOf(capacity)?.stuckPods ?? [] };
  }

  async #kubernetesVersion(): Promise<string | undefined> {
    const { client, clock, signal } = this.member;
    const at = clock.monotonic();
    if (!this.#version || at >= this.#version.at + VERSION_INTERVAL_MS) {
      this.#version = { name: stringAt(await client.request('GET', '/version', { signal }), 'gitVersion'), at };
    }
    return this.#version.name;
  }

  async #capacity(models: ResourceModels) {
    const { member } = this;
    const onStalenessChange = () => this.changes.emit({});
    this.#nodes ??= member.follow({
      path: '/api/v1/nodes',
      reduce: nodeFacts,
      onStalenessChange,
      onChange: (before, after) => {
        if (!jsonEqual(before, after)) this.changes.emit({});
      },
    });
    this.#pods ??= member.follow({
      path: '/api/v1/pods',
      selectors: { fieldSelector: UNFINISHED_PODS },
      reduce: podFacts,
      onStalenessChange,
    });
    const [nodes, pods] = await Promise.all([this.#nodes.read(member.signal), this.#pods.read(member.signal)]);
    const stale = this.#nodes.staleness ?? this.#pods.staleness;
    if (stale) throw new Error(`nodes and pods were last seen at ${timestamp(stale.since)}: ${stale.cause}`);
    const facts = [...pods.values()];
    return {
      summary: summarize([...nodes.values()], facts, models),
      stuckPods: facts.flatMap(({ stuck }) => stuck ?? []),
    };
  }
}
