// Times that come again and again, in a time zone.
import { parseDuration } from '@flotilla/base';
import { checkDuration, checkEach, described, type Faults, list, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { checkSchedule, nextTime, timeZoneSchema } from '../cron/index.ts';

const MAX_WINDOWS = 20;

const window = struct(
  {
    schedule: described('When it opens, as a cron schedule of five fields.', text),
    duration: described('How long it stays open, such as 4h.', text),
  },
  { timeZone: timeZoneSchema },
);
export const windowsSchema = list(window);
export type Window = Static<typeof window>;

/** A time zone is slow to work with, and every workload on a cluster asks about the same windows. */
const known = new WeakMap<Window, { askedAt: number; start: number; end: number }>();

/** The start of the span that is open now, or else of the next. */
function startOf(one: Window, now: number): number {
  const span = known.get(one);
  if (span && span.askedAt <= now && now < span.end) return span.start;
  const length = parseDuration(one.duration) ?? 0;
  const start = nextTime(one, now - length);
  known.set(one, { askedAt: now, start, end: start + length });
  return start;
}

/** When one of the windows next opens. Nothing if one is open now, or if there are none. */
export function closedUntil(windows: readonly Window[] | undefined, now: number): number | undefined {
  const start = Math.min(...(windows ?? []).map((one) => startOf(one, now)));
  return windows?.length && start > now ? start : undefined;
}

function* checkWindow(at: string, one: Window, now: number): Faults {
  yield* checkDuration(`${at}.duration`, one.duration);
  if (parseDuration(one.duration) === 0) yield { field: `${at}.duration`, message: 'must be more than 0' };
  yield* checkSchedule(at, one, now);
}

export function* checkWindows(field: string, windows: readonly Window[] = [], now: number): Faults {
  if (windows.length > MAX_WINDOWS) yield { field, message: `may have at most ${MAX_WINDOWS}` };
  else yield* checkEach(field, windows, (at, one) => checkWindow(at, one, now));
}
