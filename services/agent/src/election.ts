// Replicas elect on the member, so that being cut off from the control plane changes nothing.
import { FlotillaError, hasCode, ignoring, microTimestamp, pause, Scope, withTimeout } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { AGENT_LABEL } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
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
  /** Before this time, another replica may have been writing. */
  readonly heldSince: () => number;
}

export function checkTerm({ isCurrent }: Term): void {
  if (!isCurrent()) throw new FlotillaError('Fenced', "the agent's Lease on the member has run out");
}

const holderOf = (lease: KubeObject | undefined) => stringAt(lease, 'spec', 'holderIdentity');

export class Election {
  readonly #name: { namespace: string; name: string };
  /** The Lease as last seen, and since when it has been so. Its own times are of another clock. */
  #seen?: { readonly lease: KubeObject; readonly since: number };
  #validUntil = 0;
  #heldSince = 0;

  constructor(private readonly agent: Agent) {
    this.#name = { namespace: agent.namespace, name: `flotilla-agent-${agent.cluster}` };
  }

  async win(): Promise<Term> {
    const { clock, tasks, log, metrics } = this.agent;
    for (let lastFault; ;) {
      tasks.signal.throwIfAborted();
      const outcome = await this.#attempt().catch((error: unknown) => error as Error);
      if (outcome === 'held') break;
      if (!this.#seen && hasCode(outcome, 'Unauthorized', 'Forbidden')) {
        throw new FlotillaError(outcome.code, `the member refuses the agent: ${outcome.message}`);
      }
      const fault = outcome === 'taken' ? `${holderOf(this.#seen?.lease) ?? ''} holds it` : outcome.message;
      if (fault !== lastFault) log.info({ cause: (lastFault = fault) }, 'waiting for the Lease on the member');
      await pause(clock, POLL_MS, tasks.signal);
    }
    const scope = new Scope(tasks.signal);
    metrics.isLeader.set(1);
    tasks.spawn(this.#keep(scope.signal).finally(scope.end));
    return { signal: scope.signal, isCurrent: () => clock.now() < this.#validUntil, heldSince: () => this.#heldSince };
  }

  /** So that the next replica need not wait. */
  async resign(): Promise<void> {
    const { lease } = this.#seen ?? {};
    if (!lease || holderOf(lease) !== this.agent.instance) return;
    this.#validUntil = 0;
    await withTimeout(this.agent.clock, RESIGN_TIMEOUT_MS, new Scope().signal, (signal) =>
      this.#write(lease, '', signal),
    ).catch(() => undefined);
  }

  async #keep(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.agent;
    for (let outcome; outcome !== 'taken';) {
      await pause(clock, outcome === 'failed' ? POLL_MS : RENEWAL_MS, signal);
      if (signal.aborted) return;
      outcome = await this.#attempt().catch(() => 'failed');
    }
    this.#validUntil = 0;
    this.agent.metrics.isLeader.set(0);
    log.warn('another replica has taken the Lease');
  }

  #attempt(): Promise<'held' | 'taken'> {
    const { clock, tasks, client, instance } = this.agent;
    return withTimeout(clock, RENEWAL_MS, tasks.signal, async (signal) => {
      const startedAt = clock.now();
      const known = this.#seen?.lease;
      const renewed =
        holderOf(known) === instance &&
        (await this.#write(known, instance, signal).catch(ignoring('Conflict', 'NotFound')));
      if (!renewed) {
        const path = pathOf(builtIn.Lease, this.#name);
        const lease = (await client.request('GET', path, { signal }).catch(ignoring('NotFound'))) as
          KubeObject | undefined;
        if (lease && this.#isOthers(lease)) return 'taken';
        await this.#write(lease, instance, signal);
        if (holderOf(lease) !== instance || this.#heldSince === 0) this.#heldSince = clock.now();
      }
      // Less than it asks the others to wait, for a write that is still on its way.
      this.#validUntil = startedAt + LEASE_MS - RENEWAL_MS;
      return 'held';
    });
  }

  #isOthers(lease: KubeObject): boolean {
    const now = this.agent.clock.now();
    const isSame = lease.metadata.resourceVersion === this.#seen?.lease.metadata.resourceVersion;
    const { since } = (this.#seen = { lease, since: isSame ? (this.#seen?.since ?? now) : now });
    const holder = holderOf(lease);
    // A term ends even if its successor has gone again, since what is saved on the member has changed.
    return holder !== this.agent.instance && (this.#validUntil > 0 || (Boolean(holder) && now < since + LEASE_MS));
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
    this.#seen = { lease, since: clock.now() };
    return lease;
  }
}
