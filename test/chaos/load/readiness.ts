import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring } from '@flotilla/base';
import { DEPLOYMENTS } from './kinds.ts';

const POLL_INTERVAL_MS = 1000;
const passing = ignoring('ServiceUnavailable', 'InternalError', 'NotFound', 'Conflict');

/** Stands in for a member's Deployment controller, so that status flows back. */
export async function reportReadiness(member, signal) {
  for (; !signal.aborted; await sleep(POLL_INTERVAL_MS)) {
    for (const copy of (await member.list(DEPLOYMENTS).catch(passing)) ?? []) {
      const [{ generation, resourceVersion }, { replicas }] = [copy.metadata, copy.spec];
      if (copy.status.observedGeneration === generation) continue;
      const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
      const change = { metadata: { resourceVersion }, status: { observedGeneration: generation, ...counts } };
      await member.patch({ ...DEPLOYMENTS, ...copy }, change, '/status').catch(passing);
    }
  }
}
