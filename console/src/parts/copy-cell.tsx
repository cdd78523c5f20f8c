import type { Replies } from '../api.ts';
import { Badge, toneOf } from './badge.tsx';
import { Time } from './time.tsx';

type Copy = Replies['workloads']['items'][number]['clusters'][number];

export const LastSeen = ({ lastSeen }: Pick<Copy, 'lastSeen'>) =>
  lastSeen ? (
    <small class="last-seen">
      {lastSeen.readyReplicas === undefined
        ? 'Last seen '
        : `Was ${lastSeen.readyReplicas}/${lastSeen.replicas ?? 0} ready `}
      <Time at={lastSeen.time} />
    </small>
  ) : null;

/** A count alone would pass for an ordinary copy's, so any other state is spelled out. */
const PLAIN_STATES = ['Healthy', 'Unhealthy', 'Pending'];

export function CopyState({ copy: { replicas, readyReplicas, state, lastSeen } }: { copy: Copy }) {
  if (replicas === undefined || lastSeen || state === 'Unknown') {
    return (
      <>
        <Badge state={state} />
        <LastSeen lastSeen={lastSeen} />
      </>
    );
  }
  return (
    <span class={`badge number ${toneOf(state)}`} title={state}>
      {readyReplicas === undefined ? replicas : `${readyReplicas}/${replicas}`}
      <span class={PLAIN_STATES.includes(state) ? 'unseen' : undefined}> {state}</span>
    </span>
  );
}

export const CopyCell = ({ copy }: { copy: Copy | undefined }) => (
  <td class="cell">{copy && <CopyState copy={copy} />}</td>
);
