// `flotilla explain` of a FederatedResourceQuota.
import type { Replies } from '@flotilla/api';
import { counted } from '@flotilla/base';
import { FederatedResourceQuota } from '@flotilla/kinds/quota';
import { keyOf } from '@flotilla/kube';
import { notFound } from '@flotilla/kube/kind';
import type { Api } from '../../client/api.ts';
import { type OutputOptions, paint, print, withNamespace } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';

/** With a short name for this command alone. To kubectl, `quota` is a ResourceQuota. */
export const QUOTA_KIND = { ...FederatedResourceQuota, shortNames: ['frq'] };

function sectionsOf(quota: Replies['quotas']['items'][number]) {
  const { resources, waiting, waitingCount, unappliedAssignments } = quota;
  const held = waitingCount > 0 ? counted(waitingCount, 'workload') : 'nothing';
  return [
    `${paint('bold', `${FederatedResourceQuota.kind} ${keyOf(quota)}`)} holds back ${held}.`,
    resources.length > 0 &&
      formatTable(
        ['RESOURCE', 'USED', 'LIMIT', 'ENFORCED'],
        resources.map(({ resource, used, limit, enforced }) => [resource, used, limit, enforced ? 'yes' : 'no']),
      ),
    waiting.length > 0 &&
      formatTable(
        ['WAITING', 'RESOURCE', 'NEEDS', 'OVER BY'],
        waiting.map(({ workload, resource, needed, over }) => [withNamespace(workload), resource, needed, over]),
      ),
    unappliedAssignments.length > 0 &&
      formatTable(
        ['ASSIGNMENT NOT APPLIED', 'WHY'],
        unappliedAssignments.map(({ clusterName, message }) => [clusterName, message]),
      ),
  ];
}

export async function explainQuota(api: Api, namespace: string, name: string, options: OutputOptions): Promise<void> {
  const [quota] = (await api.ask('quotas', { namespace, name })).items;
  if (!quota) throw notFound(FederatedResourceQuota, name);
  print(quota, options, sectionsOf);
}
