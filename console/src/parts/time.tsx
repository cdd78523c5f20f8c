import { useEffect, useState } from 'preact/hooks';

const UNITS = [
  ['year', 365 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

const relative = new Intl.RelativeTimeFormat('en');
const timeOnly = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const withDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Such as "3 minutes ago" or "in 2 days". */
function fromNow(time: number, now: number): string {
  const seconds = (time - now) / 1000;
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit ? relative.format(Math.trunc(seconds / length), unit) : 'just now';
}

/** In the browser's zone, with the date unless it is today's. */
function local(time: Date, now: Date): string {
  const isToday = time.toDateString() === now.toDateString();
  return (isToday ? timeOnly : withDate).format(time);
}

/**
 * It keeps counting while nothing else on the page changes, as in an outage. In a sentence the clock's time comes first,
 * so that it can follow "at" or "until".
 */
export function Time({ at, isInSentence }: { at: string | number; isInSentence?: boolean }) {
  const [, setTicks] = useState(0);
  const [time, now] = [new Date(at), new Date()];
  useEffect(() => {
    const isRecent = Math.abs(now.getTime() - time.getTime()) < 60_000;
    const timer = setTimeout(() => setTicks((ticks) => ticks + 1), isRecent ? 1000 : 15_000);
    return () => clearTimeout(timer);
  });
  if (Number.isNaN(time.getTime())) return <>{at}</>;
  const forms = [fromNow(time.getTime(), now.getTime()), local(time, now)];
  const [first, second] = isInSentence ? forms.reverse() : forms;
  return (
    <time dateTime={time.toISOString()}>
      {first} <span class="muted">({second})</span>
    </time>
  );
}
