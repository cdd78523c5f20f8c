import { messageOf, timestamp } from '@flotilla/base';
import { compareText, jsonEqual, stringifyJson, unlessEmpty } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import { type MemberQuota, QUOTA_REPORT_LIMITS, quotasDigestOf } from '@flotilla/kinds/quota-report';
import { builtIn } from '@flotilla/kube/built-in';
import type { Member } from '../member.ts';
import type { Followed } from './followed.ts';
import { quotaFacts, type QuotaFacts } from './quota-facts.ts';

/** All the quotas of one namespace. With none, its report is to go. */
export interface QuotaUpdate {
  readonly namespace: string;
  readonly quotas: readonly MemberQuota[];
}

/** All but its use. */
const termsOf = (facts: QuotaFacts | undefined) => facts && [facts.quota.hard, facts.quota.scopes, facts.counted];

/** The first by name that fit in a report. */
function withinLimit(quotas: readonly MemberQuota[]): MemberQuota[] {
  let bytes = '[]'.length;
  return quotas
    .toSorted((a, b) => compareText(a.name, b.name))
    .filter((quota) => (bytes += Buffer.byteLength(stringifyJson(quota)) + 1) <= QUOTA_REPORT_LIMITS.bytesInNamespace);
}

/**
 * A member's ResourceQuotas, as they are to be reported. One that is made, edited or deleted is reported at once. Use
 * changes with every pod, and waits for the next survey, which is also when replicas stop being in flight.
 */
export class MemberQuotas {
  /** There is something to report at once. */
  readonly changes = new Channel<object>('quotas');
  #followed?: Followed<QuotaFacts>;
  /** By namespace and name, as the watch has them. */
  readonly #latest = new Map<string, Map<string, MemberQuota>>();
  readonly #reported = new Map<string, readonly MemberQuota[]>();
  /** The namespaces whose latest quotas are to be reported now, and those that wait for a survey. */
  readonly #due = new Set<string>();
  readonly #waiting = new Set<string>();
  /** The namespaces that have quotas which are left out. */
  readonly #cut = new Set<string>();

  constructor(private readonly member: Pick<Member, 'followObjects' | 'signal'>) {}

  /** Takes in the latest use, and says what is not known, if anything. Quotas are followed from the first survey on. */
  async survey(): Promise<string | undefined> {
    this.#followed ??= this.member.followObjects(builtIn.ResourceQuota, {
      reduce: quotaFacts,
      onChange: (before, after) => this.#note(before, after),
    });
    const fault = await this.#followed.listed(this.member.signal).then(
      (stale) => stale && `quotas were last seen at ${timestamp(stale.since)}: ${stale.cause}`,
      (error: unknown) => messageOf(error),
    );
    for (const namespace of this.#waiting) this.#due.add(namespace);
    this.#waiting.clear();
    this.#takeInDue();
    return fault ?? this.#whyIncomplete();
  }

  /**
   * How the reports with these digests, by namespace, are out of date. Removals come first, to make way for the rest. A
   * namespace that could not be listed keeps its last report.
   */
  updatesTo(stored: ReadonlyMap<string, string>): QuotaUpdate[] {
    this.#takeInDue();
    const isGone = (namespace: string) => !this.#reported.has(namespace) && this.#followed?.isKnown(namespace);
    return [
      ...[...stored.keys()].filter(isGone).map((namespace) => ({ namespace, quotas: [] })),
      ...[...this.#reported]
        .filter(([namespace, quotas]) => stored.get(namespace) !== quotasDigestOf(quotas))
        .map(([namespace, quotas]) => ({ namespace, quotas })),
    ];
  }

  #note(...versions: [before: QuotaFacts | undefined, after: QuotaFacts | undefined]): void {
    const [before, after] = versions.map((facts) => (unlessEmpty(facts?.quota.hard) ? facts : undefined));
    const either = after ?? before;
    if (!either || jsonEqual(before, after)) return;
    const { namespace, quota } = either;
    const quotas = this.#latest.get(namespace) ?? new Map<string, MemberQuota>();
    if (after) quotas.set(quota.name, quota);
    else quotas.delete(quota.name);
    if (quotas.size > 0) this.#latest.set(namespace, quotas);
    else this.#latest.delete(namespace);

    if (jsonEqual(termsOf(before), termsOf(after))) return void this.#waiting.add(namespace);
    this.#due.add(namespace);
    this.changes.emit({});
  }

  #takeInDue(): void {
    for (const namespace of this.#due) {
      const all = [...(this.#latest.get(namespace)?.values() ?? [])];
      const hasPlace = this.#reported.has(namespace) || this.#reported.size < QUOTA_REPORT_LIMITS.namespaces;
      const kept = hasPlace ? withinLimit(all) : [];
      if (kept.length > 0) this.#reported.set(namespace, kept);
      else this.#reported.delete(namespace);
      if (kept.length < all.length) this.#cut.add(namespace);
      else this.#cut.delete(namespace);
      if (!hasPlace && all.length > 0) this.#waiting.add(namespace);
    }
    this.#due.clear();
  }

  /** It names no namespace, since it is shown on the Cluster. */
  #whyIncomplete(): string | undefined {
    const { namespaces, bytesInNamespace } = QUOTA_REPORT_LIMITS;
    return this.#cut.size > 0
      ? `quotas are left out in ${this.#cut.size} of its namespaces: the limit is ${namespaces} namespaces, and ${bytesInNamespace} bytes for each`
      : undefined;
  }
}
