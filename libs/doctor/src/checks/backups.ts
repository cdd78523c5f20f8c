import type { BackupFacts, Facts } from '../facts.ts';
import { failed, type Finding, passed } from '../finding.ts';
import { spanOf } from '../span.ts';
import { NEEDS_REDIS } from './redis.ts';

/** Besides one more interval, for a backup that is slow. */
const GRACE_MS = 5 * 60_000;

function checkSchedule({ directory, intervalMs, startedAt, newest, failure }: BackupFacts, now: number): Finding {
  const held = newest
    ? `The newest backup in ${directory} is ${spanOf(now - newest.takenAt)} old.`
    : `${directory} has no backup of this control plane yet.`;
  if (failure !== undefined) {
    const advice =
      'Give the directory room for one more backup, and let Flotilla write to it. It tries again each minute.';
    return failed('BackupFailed', `The last backup failed: ${failure}. ${held}`, advice);
  }
  if (now - (newest?.takenAt ?? startedAt) <= 2 * intervalMs + GRACE_MS) return passed(held);
  const advice = 'Read the log of the process that takes them, and check that its disk answers.';
  return failed('BackupOverdue', `${held} One is due every ${spanOf(intervalMs)}.`, advice);
}

export function checkBackups({ now, backups }: Pick<Facts, 'now' | 'backups'>): Finding[] {
  if ('fault' in backups) return [NEEDS_REDIS];
  const { schedules, areExpected } = backups;
  if (schedules.length > 0) return schedules.map((one) => checkSchedule(one, now));
  if (!areExpected) return [passed('None are scheduled.')];
  const advice = 'Read the log of `flotilla schedule-backups`, and start it.';
  return [failed('BackupsNotRunning', 'Backups are expected, and no process is taking them.', advice)];
}
