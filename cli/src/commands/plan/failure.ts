import { FlotillaError, retryingRaces, timestamp } from '@flotilla/base';
import { Cluster, NOT_READY_TAINT, type Taint } from '@flotilla/kinds/cluster';
import { conditionsWith } from '@flotilla/kube';
import type { Runtime } from '@flotilla/runtime/process';
import { put } from '@flotilla/store';
import { DRAINING } from '../clusters/drain.ts';

const LONG_AGO = timestamp(0);
const evicts = ({ effect }: Taint) => effect === 'NoExecute';

/** Has the clusters fail, and stay down until every toleration has run out. Returns what a reader should know. */
export async function failClusters(runtime: Runtime, names: readonly string[]): Promise<string[]> {
  const { objects, clock, cache } = runtime;
  async function edit(change: (cluster: Cluster) => Cluster) {
    for (const name of names) {
      await retryingRaces(async () => {
        const cluster = await objects.get(Cluster, { name });
        if (!cluster) throw new FlotillaError('NotFound', `--without-cluster: there is no cluster "${name}"`);
        await objects.write(put(Cluster, cluster, change(cluster)));
      });
    }
    await runtime.settle();
  }
  const withTaints = (cluster: Cluster, taints: readonly Taint[]) => ({
    ...cluster,
    spec: { ...cluster.spec, taints },
  });

  await edit((cluster) => {
    const down = ['Ready', 'Responding'].map(
      (type) => ({ type, status: 'False', reason: 'ClusterNotReachable', message: '' }) as const,
    );
    const status = { ...cluster.status, conditions: conditionsWith(cluster, clock.now(), ...down) };
    return withTaints({ ...cluster, status }, [
      ...(cluster.spec.taints ?? []),
      { key: NOT_READY_TAINT, effect: 'NoSchedule' },
    ]);
  });
  const clusters = cache.view(Cluster);
  const unguarded = names.filter((name) => !clusters.get(name)?.spec.taints?.some(evicts));
  await edit((cluster) => {
    const { taints = [] } = cluster.spec;
    const all = taints.some(evicts) ? taints : [...taints, DRAINING];
    return withTaints(
      cluster,
      all.map((taint) => (evicts(taint) ? { ...taint, timeAdded: LONG_AGO } : taint)),
    );
  });
  return [
    unguarded.length > 0 &&
      `No ClusterTaintPolicy evicts from ${unguarded.join(', ')}, so nothing would move by itself. This is what flotilla drain would then do.`,
    new Set(names).size > clusters.keys().length / 2 &&
      'That is most of the fleet, so by default nothing would be evicted until more of it was back.',
  ].filter((note) => note !== false);
}
