// The metrics of clusters and workloads. Every replica of the api reports the same figures.
import { assessCluster } from '@flotilla/assess';
import { sharingRuns } from '@flotilla/base';
import type { Binding } from '@flotilla/kinds/binding';
import { isPull } from '@flotilla/kinds/cluster';
import { clusterOf } from '@flotilla/kinds/work';
import { conditionOf } from '@flotilla/kube';
import type { Ports } from '@flotilla/runtime';
import { outcomeOf, OUTCOMES } from '../admin/bindings.ts';
import type { FleetContext } from '../admin/context.ts';
import { countByState } from '../admin/schemas.ts';
import { lastContactAt } from '../doctor/clusters.ts';
import { fromRedis } from '../doctor/control-plane.ts';
import { openAssessor } from '../explain/assessor.ts';

const CHOSEN_PHASES = ['Paused', 'AwaitingApproval', 'Undone'];

/** Someone has chosen to hold it, so it should page nobody. */
const isHeld = ({ spec, status }: Binding) =>
  CHOSEN_PHASES.includes(status?.rollout?.phase ?? '') ||
  Object.values(spec.suspension ?? {}).some((setting) => setting !== false);

function measureClusters({ metrics }: Ports<'metrics'>, fleet: FleetContext): void {
  const { clusters, works } = fleet;
  metrics.measureAtScrape('cluster_ready', '1 if the cluster is Ready', ['cluster'], () =>
    clusters.values().map((cluster) => ({
      labels: { cluster: cluster.metadata.name },
      value: Number(assessCluster(cluster).state === 'Ready'),
    })),
  );
  metrics.measureAtScrape('agent_last_contact_timestamp_seconds', 'When its agent was last heard', ['cluster'], () =>
    clusters.values().flatMap((cluster) => {
      const at = isPull(cluster) ? lastContactAt(cluster, fleet) : undefined;
      return at === undefined ? [] : { labels: { cluster: cluster.metadata.name }, value: at / 1000 };
    }),
  );
  const failing = works.index((work) => (conditionOf(work, 'Applied')?.status === 'False' ? [''] : []));
  metrics.countAtScrape('works_failing', 'Works that could not be applied', ['cluster'], () =>
    failing.get('').map((work) => ({ cluster: clusterOf(work) })),
  );
}

function measureWorkloads(ports: Ports<'clock' | 'metrics' | 'tasks'>, fleet: FleetContext): void {
  const [{ metrics }, { bindings }] = [ports, fleet];
  metrics.measureAtScrape('bindings', 'Bindings, by how their last scheduling went', ['outcome'], () => {
    const outcomes = bindings.values().map(outcomeOf);
    return OUTCOMES.map((outcome) => ({
      labels: { outcome },
      value: outcomes.filter((one) => one === outcome).length,
    }));
  });

  const assess = sharingRuns(async () => {
    // A state depends on which services run, and only Redis knows that.
    const assessor = await fromRedis(ports, () => openAssessor(fleet));
    if ('fault' in assessor) return undefined;
    return (await assessor.rows()).filter(({ binding }) => binding);
  });
  metrics.measureAtScrape('workloads', 'Workloads that have a binding, by their state', ['state'], async () => {
    const states = (await assess())?.map(({ state }) => state);
    return Object.entries(states ? countByState(states) : {}).map(([state, value]) => ({ labels: { state }, value }));
  });
  const help = 'Blocked workloads that are paused, undone or suspended, or that await approval';
  metrics.measureAtScrape('workloads_held', help, [], async () => {
    const held = (await assess())?.filter(({ binding, state }) => state === 'Blocked' && binding && isHeld(binding));
    return held ? [{ labels: {}, value: held.length }] : [];
  });
}

export function measureFleet(ports: Ports<'clock' | 'metrics' | 'tasks'>, fleet: FleetContext): void {
  measureClusters(ports, fleet);
  measureWorkloads(ports, fleet);
}
