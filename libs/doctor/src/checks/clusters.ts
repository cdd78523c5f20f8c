import type { ClusterFacts, Facts } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed, passed } from '../finding.ts';
import { isStoreStopped, NEEDS_REDIS } from './redis.ts';

function checkCluster({ isReady, probe, agent }: ClusterFacts): Finding | false {
  const advice = agent
    ? 'Check that its agent runs, and can reach both the gateway and its own API server.'
    : 'Check that its API server runs, and that the executor can reach its `spec.apiEndpoint`.';
  return !isReady && failed('ClusterNotReady', `not Ready${probe ? `. Its last probe: ${probe}` : ''}.`, advice);
}

export function checkClusters({ redis, clusters }: Pick<Facts, 'redis' | 'clusters'>): Finding[] {
  if (clusters.length === 0) return [passed('No cluster has joined.')];
  if (isStoreStopped({ redis })) return [NEEDS_REDIS];
  return orPassed(
    byCluster(clusters, (cluster) => [checkCluster(cluster)]),
    `${clusters.length} of ${clusters.length} are Ready.`,
  );
}
