// What joining is in either mode.
import { FlotillaError } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import type { StringMap } from '@flotilla/kube';
import type { Api } from '../../client/api.ts';
import { idOf, type MemberOptions } from './member.ts';

export interface JoinOptions extends MemberOptions {
  readonly labels?: StringMap;
  readonly region?: string;
  readonly zone?: readonly string[];
  readonly provider?: string;
  readonly proxyUrl?: string;
  readonly replace?: boolean;
}

export const refusal = (message: string) => new FlotillaError('AlreadyExists', message);

/** The Cluster that is being joined again, if there is one. `id` is the member's, if that is known. */
export async function checkJoin(
  control: Api,
  name: string,
  id: string | undefined,
  mayRejoin: (cluster: Cluster) => boolean,
): Promise<{ existing?: Cluster; others: Cluster[] }> {
  if (id && id === (await idOf(control))) throw refusal('--cluster-kubeconfig leads to the control plane itself');
  const clusters = await control.list(Cluster);
  const existing = clusters.find(({ metadata }) => metadata.name === name);
  const others = clusters.filter((one) => one !== existing);
  const same = id && clusters.find(({ spec }) => spec.id === id);
  if (same && same !== existing) throw refusal(`this cluster has already joined, as "${same.metadata.name}"`);
  if (!existing) return { others };
  if (id && existing.spec.id && !same) throw refusal(`another cluster is named "${name}"`);
  if (existing.metadata.deletionTimestamp) throw refusal(`cluster "${name}" is leaving`);
  if (mayRejoin(existing)) return { existing, others };
  const advice = 'With --replace, it changes its mode or its agent';
  throw refusal(
    same ? `this cluster has already joined, as "${name}". ${advice}` : `another cluster is named "${name}". ${advice}`,
  );
}

/** What the flags say of the Cluster, as a draft or a merge patch. */
export const describedBy = (name: string, { labels, region, zone: zones, provider }: JoinOptions) => ({
  metadata: { name, labels },
  spec: { region, zones, provider },
});
