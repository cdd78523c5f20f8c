// Replicas elect on the member, so that being cut off from the control plane changes nothing.
import {
  FlotillaError,
  hasCode,
  ignoring,
  microTimestamp,
  Notifier,
  pause,
  retryingRaces,
  Scope,
  validFor,
  withTimeout,
} from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { AGENT_LABEL } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { Informer, pathOf } from '@flotilla/kube-client';
import type { Agent } from './ports.ts';

const LEASE_MS = 12_000;
const RENEWAL_MS = 3000;
const POLL_MS = 1000;
const RESIGN_TIMEOUT_MS = 2000;

/** A time of leadership. It lasts until another replica is seen to hold the Lease, so a sick member is still reported. */
export interface Term {
  readonly signal: AbortSignal;
  /** Whether the Lease has been renewed lately enough to write to the member. */
  readonly isCurrent: () => boolean;
}

export function checkTerm({ isCurrent }: Term): void {
  if (!isCurrent()) throw new FlotillaError('Fenced', "the agent's Lease on the member has run out");
}

const holderOf = (lease: KubeObject | undefined) => stringAt(lease, 'spec', 'holderIdentity');

export class Election {
  readonly #name: { namespace: string; name: string };
  /** The Lease as last seen, and since when it has been so. Its own times are of another clock. */
  #seen?: { readonly lease: KubeObject; readonly since: number };
  /** Set during a term. */
  #isValid?: () => boolean;

  constructor(private readonly agent: Agent) {
    this.#name = { namespace: agent.namespace, name: `flotilla-agent-${agent.cluster}` };
  }

  async win(): Promise<Term> {
    const { tasks, metrics } = this.agent;
    const waiting = new Scope(tasks.signal);
    await this.#acquire(waiting.signal).finally(waiting.end);
    const scope = new Scope(tasks.signal);
    metrics.isLeader.set(1);
    tasks.spawn(this.#keep(scope.signal).finally(scope.end));
    return { signal: scope.signal, isCurrent: () => this.#isValid?.() === true };
  }

  /** So that the next replica need not wait. */
  async resign(): Promise<void> {
    const { clock, instance } = this.agent;
    if (holderOf(this.#seen?.lease) !== instance) return;
    this.#isValid = undefined;
    await withTimeout(clock, RESIGN_TIMEOUT_MS, new Scope().signal, (signal) =>
      // It is read again, since a renewal that the stop cut short may have been stored.
      retryingRaces(async () => {
        const lease = await this.#read(signal);
        if (holderOf(lease) === instance) await this.#write(lease, '', signal);
      }),
    ).catch(() => undefined);
  }

  async #acquire(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.agent;
    const released = new Notifier();
    let isReleased = false;
    const onRelease = () => {
      isReleased = true;
      released.notify();
    };
    for (let lastFault, isWatching = false; ;) {
      signal.throwIfAborted();
      isReleased = false;
      const outcome = await this.#attempt().catch((error: unknown) => error as Error);
      if (outcome === 'held') return;
      if (!this.#seen && hasCode(outcome, 'Unauthorized', 'Forbidden')) {
        throw new FlotillaError(outcome.code, `the member refuses the agent: ${outcome.message}`);
      }
      const fault = outcome === 'taken' ? `${holderOf(this.#seen?.lease) ?? ''} holds it` : outcome.message;
      if (fault !== lastFault) log.info({ cause: (lastFault = fault) }, 'waiting for the Lease on the member');
      if (!isWatching) this.#watch(onRelease, signal);
      isWatching = true;
      await released.pauseUntil(() => isReleased, clock, POLL_MS, signal);
    }
  }

  /** It only saves the wait for the next poll, so an agent that may not watch Leases does without. */
  #watch(onRelease: () => void, signal: AbortSignal): void {
    const { client, clock, tasks, namespace } = this.agent;
    const informer = new Informer(client, clock, {
      path: pathOf(builtIn.Lease, { namespace }),
      selectors: { fieldSelector: `metadata.name=${this.#name.name}` },
      reduce: (lease) => holderOf(lease) ?? '',
      onChange(_, holder) {
        if (!holder) onRelease();
      },
    });
    tasks.spawn(informer.run(signal));
  }

  async #keep(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.agent;
    for (let outcome; outcome !== 'taken';) {
      await pause(clock, outcome === 'failed' ? POLL_MS : RENEWAL_MS, signal);
      if (signal.aborted) return;
      outcome = await this.#attempt().catch(() => 'failed');
    }
    this.#isValid = undefined;
    this.agent.metrics.isLeader.set(0);
    log.warn('another replica has taken the Lease');
  }

  #attempt(): Promise<'held' | 'taken'> {
    const { clock, tasks, instance } = this.agent;
    return withTimeout(clock, RENEWAL_MS, tasks.signal, async (signal) => {
      // Less than it asks the others to wait, for a write that is still on its way.
      const isValid = validFor(clock, LEASE_MS - RENEWAL_MS);
      const known = this.#seen?.lease;
      const renewed =
        holderOf(known) === instance &&
        (await this.#write(known, instance, signal).catch(ignoring('Conflict', 'NotFound')));
      if (!renewed) {
        const lease = await this.#read(signal);
        if (lease && this.#isOthers(lease)) return 'taken';
        await this.#write(lease, instance, signal);
      }
      this.#isValid = isValid;
      return 'held';
    });
  }

  #isOthers(lease: KubeObject): boolean {
    const now = this.agent.clock.monotonic();
    const isSame = lease.metadata.resourceVersion === this.#seen?.lease.metadata.resourceVersion;
    const { since } = (this.#seen = { lease, since: isSame ? (this.#seen?.since ?? now) : now });
    const holder = holderOf(lease);
    // A term ends even if its successor has gone again, since what is saved on the member has changed.
    return (
      holder !== this.agent.instance && (this.#isValid !== undefined || (Boolean(holder) && now < since + LEASE_MS))
    );
  }

  #read(signal: AbortSignal): Promise<KubeObject | undefined> {
    const reading = this.agent.client.request('GET', pathOf(builtIn.Lease, this.#name), { signal });
    return reading.catch(ignoring('NotFound')) as Promise<KubeObject | undefined>;
  }

  async #write(stored: KubeObject | undefined, holderIdentity: string, signal: AbortSignal): Promise<KubeObject> {
    const { clock, client, cluster, namespace } = this.agent;
    const spec = { holderIdentity, leaseDurationSeconds: LEASE_MS / 1000, renewTime: microTimestamp(clock.now()) };
    const metadata = {
      ...this.#name,
      labels: { [AGENT_LABEL]: cluster },
      resourceVersion: stored?.metadata.resourceVersion,
    };
    const send = () =>
      client.request(stored ? 'PUT' : 'POST', pathOf(builtIn.Lease, stored ? this.#name : { namespace }), {
        body: { ...typeOf(builtIn.Lease), metadata, spec },
        signal,
      });
    const lease = (await send().catch(async (error: unknown) => {
      if (stored || !hasCode(error, 'NotFound')) throw error;
      await client.request('POST', pathOf(builtIn.Namespace), { body: newNamespace(namespace), signal });
      return send();
    })) as KubeObject;
    this.#seen = { lease, since: clock.monotonic() };
    return lease;
  }
}
