// Checks and stores what an agent reports of its member's ResourceQuotas.
import { FlotillaError, isLostRace, retryingRaces } from '@flotilla/base';
import type { QuotaUpdate } from '@flotilla/delivery';
import {
  measureOf,
  type MemberQuota,
  newQuotaReport,
  QUOTA_REPORT_LIMITS,
  QuotaReport,
  reportedQuotasSchema,
} from '@flotilla/kinds/quota-report';
import { keyOf } from '@flotilla/kube';
import { parseQuantity } from '@flotilla/kube/resources';
import { dnsLabel, dnsSubdomain, qualifiedName } from '@flotilla/kube/schema';
import type { wire } from '@flotilla/rpc';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';
import { type Operation, put, remove } from '@flotilla/store';
import type { Gateway } from '../context.ts';
import { checkedJson, checkReportCount } from './input.ts';

const MAX_BYTES = QUOTA_REPORT_LIMITS.bytesInNamespace + '{"quotas":}'.length;

/** Names and keys are shown in bindings' conditions, so they must be what they say. */
function faultIn({ name, hard, used = {} }: MemberQuota): string | undefined {
  if (dnsSubdomain(name)) return 'a name that no quota can have';
  const amounts = [...Object.entries(hard), ...Object.entries(used)];
  if (amounts.some(([key]) => qualifiedName(key) ?? !measureOf(key))) return 'a key that no pod counts against';
  return amounts.some(([, amount]) => parseQuantity(amount) < 0n) ? 'an amount below zero' : undefined;
}

export function quotaUpdatesIn({ namespaces = [] }: wire.QuotaReports): QuotaUpdate[] {
  checkReportCount(namespaces.length);
  if (new Set(namespaces.map(({ namespace }) => namespace)).size < namespaces.length) {
    throw new FlotillaError('Invalid', 'a message may report on a namespace once');
  }
  return namespaces.map(({ namespace = '', report }) => {
    const { quotas } = checkedJson(
      'a report of quotas',
      report,
      reportedQuotasSchema,
      MAX_BYTES,
    ) as QuotaReport['spec'];
    const fault = dnsLabel(namespace) ? 'a name that no namespace can have' : quotas.map(faultIn).find(Boolean);
    if (fault) throw new FlotillaError('Invalid', `a report of quotas has ${fault}`);
    return { namespace, quotas };
  });
}

function writesFor({ caches }: Gateway, cluster: string, updates: readonly QuotaUpdate[]): Operation[] {
  const writes = updates.flatMap(({ namespace, quotas }) => {
    const stored = caches.quotaReports.get(keyOf({ namespace, name: cluster }));
    if (quotas.length > 0) return put(QuotaReport, stored, newQuotaReport(cluster, namespace, quotas));
    return stored ? remove(QuotaReport, stored) : [];
  });
  const count = (type: Operation['type']) => writes.filter((write) => write.type === type).length;
  const added = count('create') - count('remove');
  if (added > 0 && caches.quotaReportsOn(cluster).values().length + added > QUOTA_REPORT_LIMITS.namespaces) {
    throw new FlotillaError('Invalid', `quotas may be reported for ${QUOTA_REPORT_LIMITS.namespaces} namespaces`);
  }
  return writes;
}

export async function storeQuotas(
  gateway: Gateway,
  cluster: string,
  updates: readonly QuotaUpdate[],
  signal: AbortSignal,
): Promise<void> {
  const { cache, objects } = gateway.ports;
  const revision = await retryingRaces(async (isFirst) => {
    if (!isFirst) await cache.sync(signal);
    return objects.commit(writesFor(gateway, cluster, updates));
  }, isLostRace);
  await cache.reached(revision ?? 0, signal);
}

/** For an agent of a version that reports none. What was stored before it came would never be brought up to date. */
export async function dropQuotas(gateway: Gateway, cluster: string, signal: AbortSignal): Promise<void> {
  const reports = gateway.caches.quotaReportsOn(cluster).values();
  const updates = reports.map(({ metadata: { namespace = '' } }) => ({ namespace, quotas: [] }));
  while (updates.length > 0) {
    await storeQuotas(gateway, cluster, updates.splice(0, AGENT_LIMITS.reportsInMessage), signal);
  }
}
