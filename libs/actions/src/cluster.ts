// A cluster is cordoned and drained by its taints.
import { FlotillaError, hasCode, ignoring, retryingRaces } from '@flotilla/base';
import { Cluster, CORDONED_TAINT, DRAINING_TAINT, type Taint } from '@flotilla/kinds/cluster';
import { pathOf } from '@flotilla/kube-client';
import type { Client } from './client.ts';

const CORDONED: Taint = { key: CORDONED_TAINT, effect: 'NoSchedule' };
export const DRAINING: Taint = { key: DRAINING_TAINT, effect: 'NoExecute' };

export const CLUSTER_VERBS = ['cordon', 'uncordon', 'drain'] as const;
export type ClusterVerb = (typeof CLUSTER_VERBS)[number];

const notAmong = (taints: readonly Taint[]) => (taint: Taint) => !taints.some(({ key }) => key === taint.key);

function taintsAfter(verb: ClusterVerb, { spec: { taints = [] } }: Cluster): Taint[] {
  const own = verb === 'cordon' ? [CORDONED] : [CORDONED, DRAINING];
  return verb === 'uncordon' ? taints.filter(notAmong(own)) : [...taints, ...own.filter(notAmong(taints))];
}

/** Those that would change something. */
export const clusterVerbsFor = (cluster: Cluster): ClusterVerb[] =>
  CLUSTER_VERBS.filter((verb) => taintsAfter(verb, cluster).length !== (cluster.spec.taints?.length ?? 0));

export function retaint(client: Client, name: string, verb: ClusterVerb): Promise<Cluster> {
  const path = pathOf(Cluster, { name });
  async function attempt() {
    const cluster = (await client.request('GET', path).catch(ignoring('NotFound'))) as Cluster | undefined;
    if (!cluster) throw new FlotillaError('NotFound', `there is no cluster "${name}"`);
    const taints = taintsAfter(verb, cluster);
    const change = {
      metadata: { resourceVersion: cluster.metadata.resourceVersion },
      spec: { taints: taints.length > 0 ? taints : null },
    };
    return (await client.request('PATCH', path, change)) as Cluster;
  }
  return retryingRaces(attempt, (error) => hasCode(error, 'Conflict'));
}
