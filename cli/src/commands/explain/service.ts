// `flotilla explain` of a MultiClusterService.
import type { Replies } from '@flotilla/api';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { keyOf } from '@flotilla/kube';
import { notFound } from '@flotilla/kube/kind';
import type { Api } from '../../client/api.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { findingsSection, folded } from './sections.ts';

type ServiceExplanation = Replies['multi-cluster-services']['items'][number];

export function serviceSections(explanation: ServiceExplanation, { output }: OutputOptions) {
  const { service, clusters } = explanation;
  const rows = folded(clusters, ({ endpoints }) => output === 'wide' || Boolean(endpoints)).map((one) => [
    one.name,
    [one.provides && 'provider', one.consumes && 'consumer'].filter(Boolean).join(',') || '-',
    one.provides ? `${one.readyEndpoints ?? 0}/${one.endpoints ?? 0}` : '-',
    String(one.receivedEndpoints ?? '-'),
    one.verdict,
  ]);
  return [
    findingsSection(`${service.kind} ${keyOf(service)}`, explanation),
    rows.length > 0 && formatTable(['CLUSTER', 'ROLE', 'READY', 'FROM OTHERS', 'WHY'], rows),
  ];
}

export async function explainService(api: Api, namespace: string, name: string, options: OutputOptions): Promise<void> {
  const [explanation] = (await api.ask('multi-cluster-services', { namespace, name })).items;
  if (!explanation) throw notFound(MultiClusterService, name);
  print(explanation, options, () => serviceSections(explanation, options));
}
