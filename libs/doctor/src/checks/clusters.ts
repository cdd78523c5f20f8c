import type { ClusterFacts, Facts } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed } from '../finding.ts';

function checkCluster({ isReady, probe, agent }: ClusterFacts): Finding | false {
  const advice = agent
    ? 'Check that its agent runs, and can reach both the gateway and its own API server.'
    : 'Check that its API server runs, and that the executor can reach its `spec.apiEndpoint`.';
  return !isReady && failed('ClusterNotReady', `not Ready${probe ? `. Its last probe: ${probe}` : ''}.`, advice);
}

export const checkClusters = ({ clusters }: Pick<Facts, 'clusters'>): Finding[] =>
  orPassed(
    byCluster(clusters, (cluster) => [checkCluster(cluster)]),
    clusters.length > 0 ? `${clusters.length} of ${clusters.length} are Ready.` : 'No cluster has joined.',
  );
