// What is wrong with a cluster, in the same words on its card and on its page.
import { sentence } from '../badge.tsx';
import { Time } from '../time.tsx';
import type { OfCluster } from './cluster.ts';

function Health({ cluster: { state, reason, message, lastSeenTime } }: OfCluster) {
  if (reason === 'Ready') return null;
  const isRecovering = reason === 'Recovering';
  const cause = isRecovering
    ? 'it answers again, and will be Ready once it has done so for a while'
    : (message ?? 'it has not been probed yet');
  return (
    <div class={`finding ${isRecovering ? 'busy' : state === 'Ready' ? 'warn' : 'bad'}`}>
      <p>{sentence(cause)}</p>
      {lastSeenTime && (
        <p class="advice">
          Its figures are from <Time at={lastSeenTime} />
        </p>
      )}
    </div>
  );
}

export function Problems({ cluster }: OfCluster) {
  const { name, credentials, agent } = cluster;
  return (
    <>
      <Health cluster={cluster} />
      {credentials?.warning && (
        <div class="finding warn">
          <p>{sentence(credentials.warning.message)}</p>
          <p class="advice">
            Run <code>flotilla renew {name}</code>
          </p>
        </div>
      )}
      {agent?.capacityWarning && (
        <div class="finding warn">
          <p>The room that it reports is not used: {agent.capacityWarning}</p>
        </div>
      )}
    </>
  );
}
