import { systemEnvironment } from '@flotilla/base';
import { createLogger } from '@flotilla/runtime';
import { startSimulatedMember } from '@flotilla/simulated-member';
import { apiAt } from './api.ts';

/** A simulated member in the test's own process, so that it outlives a control plane. */
export async function simulatedMember(nodes = 2, options = {}) {
  const { endpoint, runtime } = await startSimulatedMember(systemEnvironment, createLogger('silent'), {
    nodes,
    ...options,
  });
  return {
    ...apiAt(endpoint),
    stop: () => runtime.stop(),
    /** How many requests it has had that were not reads. */
    async writes() {
      const { values } = await runtime.metrics.requests.get();
      return values.filter(({ labels }) => labels.method !== 'GET').reduce((sum, { value }) => sum + value, 0);
    },
  };
}
