import { hasCode, pause } from '@flotilla/base';
import { Channel, generationChanged } from '@flotilla/controller';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import { chargeOf, FederatedResourceQuota, risesIn } from '@flotilla/kinds/quota';
import { keyOf, revisionOf } from '@flotilla/kube';
import { type Amounts, sumAmounts } from '@flotilla/kube/resources';
import { type Ports, type QuotaUse, quotaUseIn, type View } from '@flotilla/runtime';
import { type Operation, specUnchanged } from '@flotilla/store';
import type { NamespaceQuotas } from '../decision/fleet-state.ts';

/** How long a commit that got no reply may still be stored. */
const IN_DOUBT_MS = 40_000;

/** A decision that is being written. It can be stored only while the binding is still `stored`. */
interface PendingWrite {
  readonly key: string;
  readonly stored: Binding | undefined;
  readonly decided: Binding;
  rises?: Amounts;
}

const risesOf = (write: PendingWrite) => (write.rises ??= risesIn(chargeOf(write.stored), chargeOf(write.decided)));

/**
 * Keeps decisions from sharing a quota's headroom. Only the scheduler that holds the lease commits, and it counts each
 * of its decisions from the moment that it is made, so none has to wait for another.
 */
export class QuotaEnforcer {
  /** A namespace whose use has fallen, or whose limits have changed. */
  readonly freed = new Channel<{ readonly namespace: string }>('freed quota');
  readonly #use: QuotaUse;
  readonly #bindings: View<Binding>;
  /** By namespace. Those with no quota are here too, since one may be created before the write ends. */
  readonly #pending = new Map<string, Set<PendingWrite>>();

  constructor(
    private readonly ports: Ports<'cache' | 'clock' | 'tasks'>,
    private readonly isEnforced: boolean,
  ) {
    this.#use = quotaUseIn(ports.cache);
    this.#bindings = ports.cache.view(ResourceBinding);
    this.#use.changes.subscribe(({ namespace, hasFallen }) => hasFallen && this.freed.emit({ namespace }));
    this.#use.quotas.subscribe((change) => {
      if (generationChanged(change)) this.freed.emit({ namespace: change.object.metadata.namespace ?? '' });
    });
  }

  /** Nothing if no quota is enforced in the binding's namespace. */
  quotasOver({ metadata }: Binding): NamespaceQuotas | undefined {
    const { namespace = '' } = metadata;
    if (!this.#limits(namespace)) return undefined;
    const ownKey = keyOf(metadata);
    // Of two writes of one binding at most one is stored, so its own take nothing from it.
    const others = [...(this.#pending.get(namespace) ?? [])].filter((one) => one.key !== ownKey && this.#mayLand(one));
    const used = sumAmounts([this.#use.usedIn(namespace), ...others.map(risesOf)]);
    return { quotas: this.#use.quotasIn(namespace), used };
  }

  /** For the commit of a decision, so that it fails if a quota that it relies on has been lowered meanwhile. */
  conditionsFor(stored: Binding | undefined, decided: Binding): Operation[] {
    const { namespace = '' } = decided.metadata;
    const needsRoom = this.#limits(namespace) && risesIn(chargeOf(stored), chargeOf(decided)).size > 0;
    return needsRoom ? this.#use.quotasIn(namespace).map((one) => specUnchanged(FederatedResourceQuota, one)) : [];
  }

  /** Counts a decision for as long as it may yet be stored. `cached` resolves once the cache shows it. */
  assume(stored: Binding | undefined, decided: Binding, cached: Promise<void>): void {
    const { namespace = '' } = decided.metadata;
    const pending: PendingWrite = { key: keyOf(decided.metadata), stored, decided };
    this.#pending.set(namespace, (this.#pending.get(namespace) ?? new Set<PendingWrite>()).add(pending));
    const giveBack = async (error: unknown) => {
      if (hasCode(error, 'OutcomeUnknown')) await this.#outcomeKnown();
      this.#forget(namespace, pending);
      if (this.#limits(namespace) && risesOf(pending).size > 0) this.freed.emit({ namespace });
    };
    this.ports.tasks.spawn(cached.then(() => this.#forget(namespace, pending), giveBack));
  }

  #limits(namespace: string): boolean {
    return this.isEnforced && this.#use.hasQuota(namespace);
  }

  #mayLand({ key, stored }: PendingWrite): boolean {
    const current = this.#bindings.get(key);
    return (current && revisionOf(current)) === (stored && revisionOf(stored));
  }

  #forget(namespace: string, write: PendingWrite): void {
    const writes = this.#pending.get(namespace);
    writes?.delete(write);
    if (writes?.size === 0) this.#pending.delete(namespace);
  }

  /** Waits until the cache shows whatever became of a commit that got no reply. */
  async #outcomeKnown(): Promise<void> {
    const { cache, clock, tasks } = this.ports;
    const hasCaughtUp = () =>
      cache.sync(tasks.signal).then(
        () => true,
        () => false,
      );
    do await pause(clock, IN_DOUBT_MS, tasks.signal);
    while (!tasks.signal.aborted && !(await hasCaughtUp()));
  }
}
