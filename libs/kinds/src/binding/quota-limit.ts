// Which of a member's ResourceQuotas keeps a binding's room there below that of its nodes.
import { described, list, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const quotaLimit = struct(
  {
    cluster: described('The member that has the quota.', text),
    name: described('The name of the ResourceQuota.', text),
    key: described('The key of its spec.hard that leaves the least room.', text),
  },
  {},
);

export const quotaLimitsSchema = list(quotaLimit);
export type QuotaLimit = Static<typeof quotaLimit>;

export const describeQuotaLimits = (limits: readonly QuotaLimit[]): string =>
  `Room is limited by ${limits.map(({ cluster, name, key }) => `${key} of ResourceQuota ${name} on ${cluster}`).join(', ')}.`;
