import type { ComponentChildren } from 'preact';
import type { Answer } from '../../live.ts';
import { Time } from '../time.tsx';

/** A member's answer. One that is out of date says so, and why. */
export function Answered<T>({
  answer: { data, failure, at },
  children,
}: {
  answer: Answer<T> & { at?: number };
  children: (data: T) => ComponentChildren;
}) {
  return (
    <>
      {failure && (
        <p class="fault" role="alert">
          {failure.message.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
          {at && (
            <small>
              What follows was read <Time at={at} />.
            </small>
          )}
        </p>
      )}
      {data && children(data)}
      {!data && !failure && (
        <p class="muted" role="status">
          Asking the member…
        </p>
      )}
    </>
  );
}
