// Cron schedules in a time zone. Admission and the controllers read them with the same code.
import { messageOf } from '@flotilla/base';
import { described, type Faults, text } from '@flotilla/kube/schema';
import { Cron } from 'croner';

export const timeZoneSchema = described(
  'The time zone of the schedule, such as Europe/Berlin. The default is UTC.',
  text,
);

export interface Schedule {
  readonly schedule: string;
  readonly timeZone?: string;
}

const MINUTE_MS = 60_000;

/** Kubernetes' CronJobs take a step with no range, such as `5/20`, which the library calls sloppy. */
const cronOf = ({ schedule, timeZone }: Schedule) =>
  new Cron(schedule, { timezone: timeZone || 'UTC', mode: '5-part', sloppyRanges: true });

const nextOf = (cron: Cron, after: number) => cron.nextRun(new Date(after))?.getTime() ?? Infinity;

/** A time that daylight saving repeats comes once, and one that it skips comes at the change. */
export const nextTime = (schedule: Schedule, after: number): number => nextOf(cronOf(schedule), after);

/** The last time that is not after `now`, given an earlier one. It halves the span, which may hold a year of minutes. */
export function lastTime(schedule: Schedule, earlier: number, now: number): number {
  const cron = cronOf(schedule);
  let [last, noneAfter] = [earlier, now];
  while (noneAfter - last >= MINUTE_MS) {
    const middle = Math.floor((last + noneAfter) / 2);
    const next = nextOf(cron, middle);
    if (next <= now) last = next;
    else noneAfter = middle;
  }
  return last;
}

export function* checkSchedule(at: string, one: Schedule, now: number): Faults {
  try {
    new Intl.DateTimeFormat('en', { timeZone: one.timeZone || 'UTC' });
  } catch {
    yield { field: `${at}.timeZone`, message: 'must be a time zone such as Europe/Berlin' };
    return;
  }
  try {
    // The library would take text with a colon for a single date.
    if (one.schedule.includes(':')) throw new Error('it has a colon');
    if (nextTime(one, now) === Infinity) yield { field: `${at}.schedule`, message: 'names a day that never comes' };
  } catch (error) {
    const message = `invalid cron format, must be a cron schedule such as "0 22 * * 1-5": ${messageOf(error)}`;
    yield { field: `${at}.schedule`, message };
  }
}
