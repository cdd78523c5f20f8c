// `--without-cluster`: the clusters fail, and stay down until every toleration has run out.
import { DRAINING } from '@flotilla/actions';
import { FlotillaError, timestamp } from '@flotilla/base';
import { Cluster, isPull, NOT_READY_TAINT, type Taint, UNREACHABLE_TAINT } from '@flotilla/kinds/cluster';
import { conditionsWith } from '@flotilla/kube';
import type { Sandbox } from '../../server/sandbox/index.ts';

const LONG_AGO = timestamp(0);

const evicts = ({ effect }: Taint) => effect === 'NoExecute';
const taintsOf = ({ spec }: Cluster) => spec.taints ?? [];
const withTaints = (cluster: Cluster, taints: readonly Taint[]) => ({ ...cluster, spec: { ...cluster.spec, taints } });

/** A Pull cluster that is lost takes its agent with it, so nothing is known of it. */
function asUnreachable(cluster: Cluster, now: number): Cluster {
  const down = { status: 'False', reason: 'ClusterNotReachable', message: '' } as const;
  const ready = isPull(cluster) ? ({ ...down, status: 'Unknown', reason: 'ClusterStatusUnknown' } as const) : down;
  const conditions = conditionsWith(cluster, now, { ...ready, type: 'Ready' }, { ...down, type: 'Responding' });
  const taint = { key: isPull(cluster) ? UNREACHABLE_TAINT : NOT_READY_TAINT, effect: 'NoSchedule' } as const;
  return withTaints({ ...cluster, status: { ...cluster.status, conditions } }, [...taintsOf(cluster), taint]);
}

/** One that no policy has tainted for eviction is drained. */
export function withTolerationsExpired(cluster: Cluster): Cluster {
  const taints = taintsOf(cluster).some(evicts) ? taintsOf(cluster) : [...taintsOf(cluster), DRAINING];
  return withTaints(
    cluster,
    taints.map((taint) => (evicts(taint) ? { ...taint, timeAdded: LONG_AGO } : taint)),
  );
}

/** Returns the notes for the plan. */
export async function failClusters(sandbox: Sandbox, names: readonly string[]): Promise<string[]> {
  const clusterNamed = (name: string) => sandbox.list(Cluster).find(({ metadata }) => metadata.name === name);
  const unknown = names.find((name) => !clusterNamed(name));
  if (unknown !== undefined) throw new FlotillaError('NotFound', `--without-cluster: there is no cluster "${unknown}"`);

  await sandbox.updateClusters(names, (cluster) => asUnreachable(cluster, Date.now()));
  const untainted = names.filter((name) => !clusterNamed(name)?.spec.taints?.some(evicts));
  await sandbox.updateClusters(names, withTolerationsExpired);
  return [
    untainted.length > 0 &&
      `No ClusterTaintPolicy evicts from ${untainted.join(', ')}, so nothing would move by itself. This is what flotilla drain would then do.`,
    new Set(names).size > sandbox.list(Cluster).length / 2 &&
      'That is most of the fleet, so by default nothing would be evicted until more of it was back.',
  ].filter((note) => note !== false);
}
