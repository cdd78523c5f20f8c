import { metricsIn } from '@flotilla/controller';
import { agentOf } from '@flotilla/kinds/cluster';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { Caches } from './caches.ts';

export function gatewayMetrics(registry: Registry, { clusters }: Caches, countSessions: () => number) {
  const about = metricsIn(registry);
  new Gauge({
    ...about('agents_connected', 'Agents that have a session with this replica'),
    collect() {
      this.set(countSessions());
    },
  });
  new Gauge({
    ...about('agent_certificate_expiration_timestamp_seconds', "When an agent's certificate expires", 'cluster'),
    collect() {
      this.reset();
      for (const cluster of clusters.values()) {
        const expirationTime = agentOf(cluster)?.expirationTime;
        if (expirationTime) this.set({ cluster: cluster.metadata.name }, Date.parse(expirationTime) / 1000);
      }
    },
  });
  return {
    worksSent: new Counter(about('agent_works_sent_total', 'Works that were sent to agents, with their manifests')),
    refusals: new Counter(about('agent_refusals_total', "Agents' requests that were refused", 'cluster', 'reason')),
  };
}

export type GatewayMetrics = ReturnType<typeof gatewayMetrics>;
