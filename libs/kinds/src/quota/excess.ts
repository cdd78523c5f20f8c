// Whether quotas allow a change of charge.
import { compareText } from '@flotilla/base/json';
import { type Amounts, parseQuantity, subtractAmounts } from '@flotilla/kube/resources';
import type { QuotaExcess } from '../binding/index.ts';
import { chargedAs, formatFor, limitsOf } from './keys.ts';
import type { FederatedResourceQuota } from './kind.ts';

/** What `after` has more of, and by how much. */
export const risesIn = (before: Amounts, after: Amounts): Amounts =>
  new Map([...subtractAmounts(after, before)].filter(([, rise]) => rise > 0n));

/** The limits that would be passed if `used` rose so. One that is passed already does not bar a change to the others. */
export const excessesOf = (quotas: readonly FederatedResourceQuota[], used: Amounts, rises: Amounts): QuotaExcess[] =>
  quotas
    .flatMap((quota) =>
      limitsOf(quota).flatMap(({ key, resource, limit }) => {
        const [rise = 0n, inUse = 0n] = [rises.get(resource), used.get(resource)];
        if (rise === 0n || inUse + rise <= limit) return [];
        return {
          quota: quota.metadata.name,
          resource: key,
          needed: formatFor(key, rise),
          used: formatFor(key, inUse),
          limit: formatFor(key, limit),
        };
      }),
    )
    .sort((a, b) => compareText(a.quota, b.quota) || compareText(a.resource, b.resource));

const surplusOf = ({ used, needed, limit }: QuotaExcess) =>
  parseQuantity(used) + parseQuantity(needed) - parseQuantity(limit);

/** By how much the limit would be passed. */
export const overBy = (excess: QuotaExcess): string => formatFor(excess.resource, surplusOf(excess));

/** A recorded excess with the namespace's present use, unless the scheduler is about to find that it has gone. */
export function withUse(recorded: QuotaExcess, use: Amounts): QuotaExcess {
  const { resource } = recorded;
  const present = { ...recorded, used: formatFor(resource, use.get(chargedAs(resource) ?? '') ?? 0n) };
  return surplusOf(present) > 0n ? present : recorded;
}

/** The first sentence is as Karmada words it, which alerts match on. */
export function describeExcess(namespace: string, excess: QuotaExcess): string {
  const { quota, resource, needed, used, limit } = excess;
  const sum = formatFor(resource, parseQuantity(used) + parseQuantity(needed));
  return (
    `admission webhook "resourcebinding.karmada.io" denied the request: FederatedResourceQuota(${namespace}/${quota}) ` +
    `exceeded for resource ${resource}: requested sum ${sum}, limit ${limit}. That is ${overBy(excess)} too much.`
  );
}
