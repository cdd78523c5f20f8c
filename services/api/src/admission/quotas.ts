// The scheduler keeps its own decisions within quotas. This does the same for a client that writes a binding's shares.
import { FlotillaError } from '@flotilla/base';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import {
  chargeOf,
  describeExcess,
  excessesOf,
  FederatedResourceQuota,
  quantitiesFor,
  risesIn,
  unenforcedKeysOf,
} from '@flotilla/kinds/quota';
import { isTerminating } from '@flotilla/kube';
import { sumAmounts } from '@flotilla/kube/resources';
import type { AcceptedWrite, ServerPorts, Write } from '@flotilla/kube-server';
import { quotaUseIn } from '@flotilla/runtime';
import { type Operation, put } from '@flotilla/store';

export function admitUnderQuotas({ cache, tasks }: Pick<ServerPorts, 'cache' | 'tasks'>, isEnforced: boolean) {
  const quotaUse = quotaUseIn(cache);

  return {
    /** Throws if a quota has no room. Otherwise it books the charge in the same commit, so that of two racing writes one is tried again. */
    async charge({ kind, draft, stored }: Write): Promise<Operation[]> {
      if (!isEnforced || kind !== ResourceBinding || (stored && isTerminating(stored))) return [];
      const before = stored as Binding | undefined;
      // The rest of what is sent is not stored, and must not count.
      const after = { ...(draft as Binding), metadata: before?.metadata ?? { name: '' }, status: before?.status };
      const rises = risesIn(chargeOf(before), chargeOf(after));
      if (rises.size === 0) return [];

      await cache.sync(tasks.signal);
      const { namespace = '' } = draft.metadata;
      if (!quotaUse.hasQuota(namespace)) return [];
      const [quotas, used] = [quotaUse.quotasIn(namespace), quotaUse.usedIn(namespace)];
      const [excess] = excessesOf(quotas, used, rises);
      if (excess) throw new FlotillaError('Forbidden', describeExcess(namespace, excess));
      return quotas.map((quota) => {
        const overallUsed = quantitiesFor(quota, sumAmounts([used, rises]));
        return put(FederatedResourceQuota, quota, { ...quota, status: { ...quota.status, overallUsed } });
      });
    },

    warningsFor({ kind, object }: AcceptedWrite): string[] {
      if (kind !== FederatedResourceQuota) return [];
      const only = 'so only spec.staticAssignments can limit';
      if (!isEnforced) return [`spec.overall is not enforced, since --enforce-quotas is false, ${only} anything`];
      return unenforcedKeysOf(object as FederatedResourceQuota).map(
        (key) => `spec.overall[${key}] is not counted across the fleet, ${only} it`,
      );
    },
  };
}
