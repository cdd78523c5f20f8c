import { createControllerMetrics } from '@flotilla/controller';
import { Gauge, type Registry } from 'prom-client';

export function agentMetrics(registry: Registry) {
  const gauge = (name: string, help: string) =>
    new Gauge({ name: `flotilla_agent_${name}`, help, registers: [registry] });
  return {
    ...createControllerMetrics(registry),
    isLeader: gauge('leader', '1 if this replica holds the Lease on the member'),
    isConnected: gauge('connected', '1 if it has a session with the gateway, and all of its Works'),
    works: gauge('works', 'Works that it holds'),
    unsavedWorks: gauge('unsaved_works', 'Works that the member would not store, and that a restart would forget'),
  };
}

export type AgentMetrics = ReturnType<typeof agentMetrics>;
