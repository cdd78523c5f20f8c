import { compareText } from '@flotilla/base/json';
import type { QuotaReport, QuotaScope } from '@flotilla/kinds/quota-report';
import { parseAmounts, subtractAmounts } from '@flotilla/kube/resources';
import { Memo } from '../memo.ts';
import { chargeOf, type QuotaDemand } from './quota-demand.ts';

const MAX_REMEMBERED = 100;

/** One key of one quota. */
interface Allowance {
  readonly name: string;
  readonly key: string;
  readonly scopes: readonly QuotaScope[];
  /** Below zero if the quota was lowered under its use. */
  readonly free: bigint;
}

/** How many more units fit, and the quota and key that allow no more. */
export interface QuotaRoom {
  readonly room: number;
  readonly name: string;
  readonly key: string;
}

const UNLIMITED: QuotaRoom = { room: Infinity, name: '', key: '' };

/** What the ResourceQuotas of one namespace have free on one cluster. */
export class QuotaHeadroom {
  readonly #rooms = new Memo<QuotaRoom>(MAX_REMEMBERED);

  private constructor(private readonly allowances: readonly Allowance[]) {}

  static of({ spec }: QuotaReport): QuotaHeadroom {
    const allowances = spec.quotas.flatMap(({ name, hard, used, scopes = [] }) =>
      [...subtractAmounts(parseAmounts(hard), parseAmounts(used))].map(([key, free]) => ({ name, key, scopes, free })),
    );
    return new QuotaHeadroom(allowances.sort((a, b) => compareText(a.name, b.name) || compareText(a.key, b.key)));
  }

  /** What is left once these units, which the quotas have yet to show, have arrived. */
  after(demand: QuotaDemand, units: number): QuotaHeadroom {
    return new QuotaHeadroom(
      this.allowances.map((one) => ({
        ...one,
        free: one.free - chargeOf(demand, one.key, one.scopes) * BigInt(units),
      })),
    );
  }

  /** The room is infinite if the demand counts against no key. */
  roomFor(demand: QuotaDemand): QuotaRoom {
    return this.#rooms.get(demand.signature, () =>
      this.allowances.reduce((least, { name, key, scopes, free }) => {
        const charge = chargeOf(demand, key, scopes);
        const room = charge > 0n ? Math.max(Number(free / charge), 0) : Infinity;
        return room < least.room ? { room, name, key } : least;
      }, UNLIMITED),
    );
  }
}
