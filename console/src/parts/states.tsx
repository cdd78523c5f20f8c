// What every page has: a title, and something to show while it waits, fails or has nothing.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Answer } from '../live.ts';
import { Message } from './message.tsx';
import { Time } from './time.tsx';

/** It takes the focus, so that a keyboard or a screen reader starts each page at the top. */
export function Title({
  text,
  above,
  children,
}: {
  text: string;
  above?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${text} · Flotilla`;
    heading.current?.focus({ preventScroll: true });
  }, [text]);
  return (
    <div class="title">
      {above && <p class="muted">{above}</p>}
      <h1 ref={heading} tabIndex={-1}>
        {text}
      </h1>
      {children}
    </div>
  );
}

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="card empty">
    <h2>{title}</h2>
    {children && <p class="muted">{children}</p>}
  </div>
);

const TITLES: Readonly<Record<number, string>> = { 403: 'You may not see this', 404: 'Not found' };

export function Loaded<T>({
  answer: { data, receivedAt, failure },
  children,
}: {
  answer: Answer<T>;
  children?: (data: T) => ComponentChildren;
}) {
  if (data) {
    return (
      <>
        {failure && receivedAt && (
          <p class="banner">
            This could not be refreshed: <Message text={failure.message} />. It is from <Time at={receivedAt} />.
          </p>
        )}
        {children?.(data)}
      </>
    );
  }
  if (failure) {
    return (
      <div role="alert">
        <Empty title={TITLES[failure.code] ?? 'This could not be loaded'}>
          <Message text={failure.message} />
        </Empty>
      </div>
    );
  }
  return (
    <div class="card loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}
