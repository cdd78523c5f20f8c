// The parts of a pod that are shown both under its copy and on its own page.
import type { Replies } from '../../api.ts';
import { inWords, toneOf } from '../badge.tsx';
import { counted } from '../counted.ts';
import { Message } from '../message.tsx';
import { Time } from '../time.tsx';

export type Pod = Replies['pod']['pod'];

/** It keeps Kubernetes' spelling, which is what people search for. */
export const PodBadge = ({ pod: { state, reason } }: { pod: Pod }) => (
  <span class={`badge ${toneOf(state)}`}>{state === 'Unhealthy' ? 'Not ready' : reason}</span>
);

export const Containers = ({ pod }: { pod: Pod }) => (
  <ul class="pod-rows">
    {pod.containers.map(({ name, image, init, ready, restarts, phase, reason, exit }) => (
      <li key={name}>
        <strong>{name}</strong> {init && <span class="muted">init container · </span>}
        {reason ?? inWords(phase)}
        {phase === 'Running' && (ready ? ', ready' : ', not ready')}
        {restarts > 0 && `, ${counted(restarts, 'restart')}`}
        <small>{image}</small>
        {exit && (
          <small>
            {phase === 'Terminated' ? 'Exited' : 'Last exited'} with code {exit.code} ({exit.reason}){' '}
            {exit.at && <Time at={exit.at} />}
          </small>
        )}
      </li>
    ))}
  </ul>
);

export function MemberEvents({ events, eventsFailure }: Pick<Replies['pod'], 'events' | 'eventsFailure'>) {
  if (eventsFailure) return <p class="fault">Events could not be read. {eventsFailure}</p>;
  if (events.length === 0) return <p class="muted">The member has none.</p>;
  return (
    <ul class="pod-rows">
      {events.map(({ type, reason, message, count, lastTimestamp }, index) => (
        <li key={index}>
          <strong class={type === 'Warning' ? 'warn' : undefined}>{reason}</strong> <Message text={message} />
          <small>
            <Time at={lastTimestamp} />
            {count > 1 && ` · ${count.toLocaleString()} times`}
          </small>
        </li>
      ))}
    </ul>
  );
}
