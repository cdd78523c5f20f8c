// The members are API servers alone, so these stand in for their controllers.
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring } from '@flotilla/base';

const POLL_INTERVAL_MS = 1000;
const passing = ignoring('ServiceUnavailable', 'InternalError', 'NotFound', 'Conflict', 'Forbidden');

/** Calls `reconcile` for each copy once a second, with a function that sets its status and says if that was stored. */
export async function control(member, like, signal, reconcile) {
  for (; !signal.aborted; await sleep(POLL_INTERVAL_MS)) {
    for (const copy of (await member.list(like).catch(passing)) ?? []) {
      const metadata = { resourceVersion: copy.metadata.resourceVersion };
      await reconcile(copy, (status) =>
        member.patch({ ...like, ...copy }, { metadata, status }, '/status').catch(passing),
      );
    }
  }
}

export const statusOf = ({ metadata: { generation }, spec: { replicas } }, ready = replicas) => ({
  observedGeneration: generation,
  ...{ replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready },
});

export const isObserved = ({ metadata, status }) => status.observedGeneration === metadata.generation;
