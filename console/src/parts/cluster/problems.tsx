// What is wrong with a cluster, in the same words on its card and on its page.
import { sentence } from '../badge.tsx';
import { Message } from '../message.tsx';
import { Time } from '../time.tsx';
import type { OfCluster } from './cluster.ts';

function causeOf({ mode, reason, message }: OfCluster['cluster']): string {
  if (reason === 'Recovering') return 'It answers again, and will be Ready once it has done so for a while';
  if (message === undefined) return 'It has not been probed yet';
  // A probe's error is in the network's words, and an agent's silence in our own.
  return mode === 'Push' ? `Its last probe failed: ${message}` : sentence(message);
}

function Health({ cluster }: OfCluster) {
  const { state, reason, lastSeenTime } = cluster;
  if (reason === 'Ready') return null;
  return (
    <div class={`finding ${reason === 'Recovering' ? 'busy' : state === 'Ready' ? 'warn' : 'bad'}`}>
      <p>
        <Message text={causeOf(cluster)} />
      </p>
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
          <p>
            <Message text={sentence(credentials.warning.message)} />
          </p>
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
