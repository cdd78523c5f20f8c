import type { ClusterFacts, Facts } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed, passed, unknown, warning } from '../finding.ts';
import { isStoreStopped, NEEDS_REDIS } from './redis.ts';

const NOT_PROBED = unknown(
  'NeedsExecutor',
  'No executor runs, so a cluster that has failed may still show as Ready.',
  'Start the executor first.',
);

function checkCluster({ health, probe, agent }: ClusterFacts): Finding | undefined {
  const lastProbe = probe ? `. Its last probe: ${probe}` : '';
  const advice = agent
    ? 'Check that its agent runs, and can reach both the gateway and its own API server.'
    : 'Check that its API server runs, and that the executor can reach its `spec.apiEndpoint`.';
  switch (health) {
    case 'Ready':
      return undefined;
    case 'NotResponding':
      return warning('ClusterNotResponding', `still Ready, and not responding${lastProbe}.`, advice);
    case 'NotReady':
      return failed('ClusterNotReady', `not Ready${lastProbe}.`, advice);
    case 'Recovering':
      return warning(
        'ClusterRecovering',
        'it answers again, and is not Ready yet.',
        'Wait: it is Ready once it has answered for `--cluster-success-threshold`.',
      );
  }
}

export function checkClusters(facts: Pick<Facts, 'redis' | 'services' | 'clusters'>): Finding[] {
  const { services, clusters } = facts;
  if (clusters.length === 0) return [passed('No cluster has joined.')];
  if (isStoreStopped(facts)) return [NEEDS_REDIS];
  const found = byCluster(clusters, (cluster) => [checkCluster(cluster)]);
  const lacksExecutor =
    !('fault' in services) && services.some(({ name, replicas }) => name === 'executor' && replicas.length === 0);
  return orPassed([...found, lacksExecutor && NOT_PROBED], `${clusters.length} of ${clusters.length} are Ready.`);
}
