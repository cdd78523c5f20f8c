// The pods under a copy. Nothing is asked of the member while this is closed.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Query, Reference } from '../../api.ts';
import { useMemberQuery } from '../../poll.ts';
import { kindInLink, linkTo } from '../../route.ts';
import { counted } from '../counted.ts';
import { Message } from '../message.tsx';
import { Answered } from './answered.tsx';
import { Log } from './log.tsx';
import { MemberEvents, type Pod, PodBadge } from './pod.tsx';

function Disclosure({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}

function PodDetails({ place, pod }: { place: Query; pod: Pod }) {
  const answer = useMemberQuery('pod', place);
  return (
    <div class="pod-details">
      <h3>Log</h3>
      <Log place={place} pod={pod} />
      <h3>Events</h3>
      <Answered answer={answer}>{(data) => <MemberEvents {...data} />}</Answered>
      <a href={linkTo('pod', place)}>Open this pod's page</a>
    </div>
  );
}

function PodSummary({ pod }: { pod: Pod }) {
  const restarts = pod.containers.reduce((sum, one) => sum + one.restarts, 0);
  return (
    <>
      <strong>{pod.name}</strong> <PodBadge pod={pod} />
      {restarts > 0 && <span class="muted restarts"> {counted(restarts, 'restart')}</span>}
      {pod.message && (
        <small class="said">
          <Message text={pod.message} />
        </small>
      )}
    </>
  );
}

interface CopyName {
  readonly workload: Reference;
  readonly cluster: string;
}

function Pods({ workload, cluster }: CopyName) {
  const { namespace, name } = workload;
  const answer = useMemberQuery('pods', { cluster, kind: kindInLink(workload), namespace, name });
  return (
    <Answered answer={answer}>
      {({ items, total, incomplete, ...refusals }) => (
        <>
          {items.length === 0 && <p class="muted">It has no pods there.</p>}
          {(refusals.events.length > 0 || refusals.eventsFailure) && <MemberEvents {...refusals} />}
          <ul class="pod-list">
            {items.map((pod) => (
              <li key={pod.name}>
                <Disclosure summary={<PodSummary pod={pod} />}>
                  <PodDetails place={{ cluster, namespace, name: pod.name }} pod={pod} />
                </Disclosure>
              </li>
            ))}
          </ul>
          {items.length < total && (
            <p class="muted">
              These are the {items.length} most serious of {incomplete && 'the first '}
              {total}. <code>flotilla pods</code> lists them all.
            </p>
          )}
        </>
      )}
    </Answered>
  );
}

export const CopyPods = (copy: CopyName) => (
  <div class="copy-pods">
    <Disclosure summary={`Pods on ${copy.cluster}`}>
      <Pods {...copy} />
    </Disclosure>
  </div>
);
