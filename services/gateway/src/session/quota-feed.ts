import type { QuotaUpdate } from '@flotilla/delivery';
import { digestsByNamespace, quotasDigestOf } from '@flotilla/kinds/quota-report';
import { keyOf } from '@flotilla/kube';
import type { wire } from '@flotilla/rpc';
import type { Gateway } from '../context.ts';

/**
 * Tells an agent what is stored of its quotas: at first, and whenever the store changes in a way that it did not ask for.
 * A restore does that, and so does a write of an earlier session that arrives late.
 */
export class QuotaFeed {
  #isDue = false;
  /** By namespace, the digest that the agent takes the store to have. */
  #expected = new Map<string, string>();

  constructor(
    private readonly caches: Gateway['caches'],
    private readonly cluster: string,
  ) {}

  get isDue(): boolean {
    return this.#isDue;
  }

  follow(onDue: () => void, signal: AbortSignal): void {
    this.#isDue = true;
    this.caches.quotaReportsOn(this.cluster).subscribe(({ object: { metadata } }) => {
      const stored = this.caches.quotaReports.get(keyOf(metadata));
      if ((stored && quotasDigestOf(stored.spec.quotas)) === this.#expected.get(metadata.namespace ?? '')) return;
      this.#isDue = true;
      onDue();
    }, signal);
  }

  /** Before they are stored. */
  noteReported(updates: readonly QuotaUpdate[]): void {
    for (const { namespace, quotas } of updates) {
      if (quotas.length > 0) this.#expected.set(namespace, quotasDigestOf(quotas));
      else this.#expected.delete(namespace);
    }
  }

  take(): wire.StoredQuotas | undefined {
    if (!this.#isDue) return undefined;
    this.#isDue = false;
    this.#expected = digestsByNamespace(this.caches.quotaReportsOn(this.cluster).values());
    return { digests: Object.fromEntries(this.#expected) };
  }
}
