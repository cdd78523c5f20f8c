// Each agent's Lease says when it was last heard from, and which replica has its session.
import { ignoring, isLostRace, microTimestamp, pause, retryingRaces } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import type { ProbeSettings } from '@flotilla/delivery';
import { agentLeaseName, type Cluster, LeaseMark } from '@flotilla/kinds/cluster';
import { controllerReference, keyOf, type KubeObject, withMarks, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { Ports } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from './caches.ts';

/** The renewals that come within this part of a heartbeat's interval share a commit. */
const BATCHED_PART = 0.2;

export const sessionIn = (lease: KubeObject | undefined): string | undefined =>
  own(lease?.metadata.annotations, LeaseMark.session);

export class Leases {
  /** By cluster, the renewals that have yet to be written. */
  readonly #heard = new Map<string, { readonly session: string; readonly at: number }>();

  constructor(
    private readonly ports: Ports<'cache' | 'objects' | 'clock' | 'tasks' | 'log'>,
    private readonly caches: Caches,
    private readonly address: string,
    private readonly settings: ProbeSettings,
  ) {}

  of(cluster: string): KubeObject | undefined {
    return this.caches.leases.get(keyOf(agentLeaseName(cluster)));
  }

  /** Takes the Lease for this session, and waits until the cache shows that. */
  async claim(cluster: Cluster, session: string, signal: AbortSignal): Promise<void> {
    const [{ cache, objects, clock }, { name }] = [this.ports, cluster.metadata];
    const claiming = async (isFirst: boolean) => {
      if (!isFirst) await cache.sync(signal);
      const stored = this.of(name);
      const lease = withMarks(stored ?? { ...typeOf(builtIn.Lease), metadata: agentLeaseName(name) }, {
        annotations: { [LeaseMark.gateway]: this.address, [LeaseMark.session]: session },
      });
      const draft = this.#renewed(
        withMetadata(lease, { ownerReferences: [controllerReference(cluster)] }),
        clock.now(),
      );
      return objects.commit([put(builtIn.Lease, stored, draft)]);
    };
    await cache.reached((await retryingRaces(claiming, isLostRace)) ?? 0, signal);
  }

  /** Renews it in a moment. */
  noteHeard(cluster: string, session: string): void {
    const { clock, tasks } = this.ports;
    if (this.#heard.size === 0) {
      const delayMs = this.settings.clusterStatusUpdateFrequency * BATCHED_PART;
      tasks.spawn(pause(clock, delayMs, tasks.signal).then(() => this.#renewAll()));
    }
    this.#heard.set(cluster, { session, at: clock.now() });
  }

  async #renewAll(): Promise<void> {
    const { objects, log, tasks } = this.ports;
    const heard = tasks.signal.aborted ? [] : [...this.#heard];
    this.#heard.clear();
    const renewals = heard.map(async ([cluster, { session, at }]) => {
      const lease = this.of(cluster);
      if (!lease || sessionIn(lease) !== session) return;
      await objects.commit([put(builtIn.Lease, lease, this.#renewed(lease, at))]).catch(ignoring('Conflict'));
    });
    await Promise.all(renewals).catch((err: unknown) => log.warn({ err }, "cannot renew agents' Leases"));
  }

  #renewed(lease: KubeObject, at: number): KubeObject {
    const leaseDurationSeconds = Math.ceil(this.settings.clusterMonitorGracePeriod / 1000);
    return {
      ...lease,
      spec: { holderIdentity: lease.metadata.name, leaseDurationSeconds, renewTime: microTimestamp(at) },
    };
  }
}
