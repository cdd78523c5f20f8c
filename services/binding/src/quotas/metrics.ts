import { own } from '@flotilla/base/json';
import type { FederatedResourceQuota } from '@flotilla/kinds/quota';
import { parseQuantity, UNIT } from '@flotilla/kube/resources';
import type { Ports } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';

/** Every replica reports the same figures. */
export function measureQuotas(metrics: Ports<'metrics'>['metrics'], { bindings, quotaUse }: Caches): void {
  const labels = ['namespace', 'quota', 'resource'] as const;
  const figuresIn =
    (read: (quota: FederatedResourceQuota) => FederatedResourceQuota['spec']['overall'] | undefined) => () =>
      quotaUse.quotas.values().flatMap((quota) =>
        Object.keys(quota.spec.overall).map((resource) => ({
          labels: { namespace: quota.metadata.namespace ?? '', quota: quota.metadata.name, resource },
          value: Number(parseQuantity(own(read(quota), resource) ?? 0)) / Number(UNIT),
        })),
      );
  metrics.measureAtScrape(
    'quota_limit',
    'What a FederatedResourceQuota allows, in cores, bytes or a count',
    labels,
    figuresIn(({ spec }) => spec.overall),
  );
  metrics.measureAtScrape(
    'quota_used',
    'How much of that is in use',
    labels,
    figuresIn(({ status }) => status?.overallUsed),
  );

  const refused = bindings.index(({ status }) => (status?.quotaExceeded ? [''] : []));
  metrics.countAtScrape('quota_refused_bindings', 'Bindings that wait for room in a quota', [...labels], () =>
    refused
      .get('')
      .flatMap(({ metadata: { namespace = '' }, status }) =>
        status?.quotaExceeded
          ? { namespace, quota: status.quotaExceeded.quota, resource: status.quotaExceeded.resource }
          : [],
      ),
  );
}
