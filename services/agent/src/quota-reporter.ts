import { Notifier, pause } from '@flotilla/base';
import type { MemberQuotas, QuotaUpdate } from '@flotilla/delivery';
import { quotasDigestOf } from '@flotilla/kinds/quota-report';
import { AGENT_LIMITS, toJsonBytes } from '@flotilla/rpc/agent';
import type { Connection } from './connection.ts';
import type { Agent } from './ports.ts';
import type { Session } from './session.ts';

const RETRY_MS = 1000;
/** In place of a digest, where it is not known whether a report was stored. */
const IN_DOUBT = '';

/** Tells the control plane of the member's ResourceQuotas, in each namespace for which it has something else. */
export class QuotaReporter {
  /** By namespace, the digest of what the control plane has, or is being sent. Nothing until the gateway has said. */
  #stored?: Map<string, string>;
  #isDue = false;
  #flushed = Promise.resolve(true);
  readonly #changed = new Notifier();

  constructor(
    private readonly agent: Agent,
    private readonly connection: Connection,
    private readonly quotas: MemberQuotas,
  ) {
    quotas.changes.subscribe(() => this.#wake());
    connection.changes.subscribe(({ storedQuotas }) => {
      if (!storedQuotas) return;
      this.#stored = new Map(Object.entries(storedQuotas.digests ?? {}));
      this.#wake();
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.#changed.until(() => this.#isDue, signal);
      await this.connection.nextSession();
      this.#isDue = false;
      if (await this.flush()) continue;
      this.#isDue = true;
      await pause(this.agent.clock, RETRY_MS, signal);
    }
  }

  /** Sends what the control plane lacks, and says whether it then has everything. Calls take turns. */
  flush(): Promise<boolean> {
    return (this.#flushed = this.#flushed.then(() => this.#sendUpdates()));
  }

  async #sendUpdates(): Promise<boolean> {
    const [{ session }, stored] = [this.connection, this.#stored];
    // An older gateway takes no quotas.
    if (!stored) return true;
    if (!session) return false;
    const updates = this.quotas.updatesTo(stored);
    try {
      while (updates.length > 0) await this.#send(session, updates.splice(0, AGENT_LIMITS.reportsInMessage), stored);
      return true;
    } catch (err) {
      if (!session.hasEnded()) this.agent.log.warn({ err }, 'a report of quotas failed');
      return false;
    }
  }

  async #send(session: Session, updates: readonly QuotaUpdate[], stored: Map<string, string>): Promise<void> {
    for (const { namespace } of updates) stored.set(namespace, IN_DOUBT);
    const namespaces = updates.map(({ namespace, quotas }) => ({ namespace, report: toJsonBytes({ quotas }) }));
    try {
      await session.ask({ quotas: { namespaces } });
    } finally {
      // What the gateway has said meanwhile may be from before these were stored, or from after.
      if (this.#stored !== stored) for (const { namespace } of updates) this.#stored?.set(namespace, IN_DOUBT);
    }
    for (const { namespace, quotas } of updates) {
      if (quotas.length > 0) stored.set(namespace, quotasDigestOf(quotas));
      else stored.delete(namespace);
    }
  }

  #wake(): void {
    this.#isDue = true;
    this.#changed.notify();
  }
}
