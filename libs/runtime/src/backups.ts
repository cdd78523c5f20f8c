// Takes backups on a schedule, and says in a lease how that goes. The directory is all of its state.
import type { Writable } from 'node:stream';
import { FlotillaError, messageOf, pause, withTimeout } from '@flotilla/base';
import { parseJson, stringifyJson } from '@flotilla/base/json';
import { uidOf } from '@flotilla/kube';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import { BackupDirectory, type Lease } from '@flotilla/store';
import type { Ports } from './ports.ts';
import { presenceLease } from './replicas.ts';
import { LEASE_RENEWAL_MS, LEASE_TTL_MS } from './sharding.ts';

const SERVICE = 'backups';
/** Also the wait after a failure, if the interval is longer. */
const MAX_PAUSE_MS = 60_000;
const TIMEOUT_MINUTES = 30;
/** Every process reads the lease. */
const MAX_FAILURE_LENGTH = 300;

export interface BackupSchedule {
  readonly directory: string;
  readonly intervalMs: number;
  readonly keep: number;
  /** Writes one backup, and ends the stream. */
  readonly take: (output: Writable, signal: AbortSignal) => Promise<void>;
}

export interface BackupReport {
  readonly directory: string;
  readonly intervalMs: number;
  readonly startedAt: number;
  readonly newest?: { readonly takenAt: number; readonly bytes: number };
  /** Of the last attempt. */
  readonly failure?: string;
}

export const backupReportsIn = (leases: readonly Lease[]): BackupReport[] =>
  leases
    .filter(({ name, holder }) => name === presenceLease(SERVICE, holder.id))
    .map(({ holder }) => parseJson(holder.note) as BackupReport);

export function scheduleBackups(
  { clock, log, newUid, objects, tasks }: Ports<'clock' | 'log' | 'newUid' | 'objects' | 'tasks'>,
  { directory, intervalMs, keep, take }: BackupSchedule,
): void {
  let report: BackupReport = { directory, intervalMs, startedAt: clock.now() };

  async function identity(): Promise<string | undefined> {
    const namespace = await objects.get(builtIn.Namespace, { name: IDENTITY_NAMESPACE });
    return namespace && uidOf(namespace);
  }

  async function write(controlPlane: string, output: Writable): Promise<void> {
    await withTimeout(clock, TIMEOUT_MINUTES * 60_000, tasks.signal, (signal) =>
      take(output, signal).catch((error: unknown) => {
        throw signal.aborted ? new Error(`it was not done in ${TIMEOUT_MINUTES} minutes`) : error;
      }),
    );
    if ((await identity()) !== controlPlane) throw new FlotillaError('Conflict', 'the store was emptied meanwhile');
  }

  async function noteNewest(backups: BackupDirectory) {
    const [newest] = await backups.list(clock.now());
    report = { ...report, newest: newest && { takenAt: newest.takenAt, bytes: newest.bytes } };
    return newest;
  }

  /** Returns how long it is until the next is due. */
  async function backUpIfDue(): Promise<number> {
    const controlPlane = await identity();
    // The api has yet to set the store up.
    if (!controlPlane) return LEASE_RENEWAL_MS;
    const backups = new BackupDirectory(directory, controlPlane);
    const untilDue = () => (report.newest ? report.newest.takenAt + intervalMs - clock.now() : 0);
    await noteNewest(backups);
    if (untilDue() <= 0) {
      await backups.add(clock.now(), (output) => write(controlPlane, output));
      log.info({ ...(await noteNewest(backups)) }, 'saved a backup');
    }
    await backups.prune(clock.now(), keep);
    return untilDue();
  }

  async function run(): Promise<void> {
    while (!tasks.signal.aborted) {
      let waitMs = intervalMs;
      try {
        waitMs = await backUpIfDue();
        report = { ...report, failure: undefined };
      } catch (error) {
        tasks.signal.throwIfAborted();
        report = { ...report, failure: messageOf(error).slice(0, MAX_FAILURE_LENGTH) };
        log.error({ directory, cause: messageOf(error) }, 'the scheduled backup failed');
      }
      await pause(clock, Math.min(waitMs, MAX_PAUSE_MS), tasks.signal);
    }
  }

  async function keepReporting(): Promise<void> {
    const id = newUid();
    const hold = (...names: string[]) =>
      objects.store.holdLeases({ id, note: stringifyJson(report) }, names, LEASE_TTL_MS);
    while (!tasks.signal.aborted) {
      await hold(presenceLease(SERVICE, id)).catch((err: unknown) => log.warn({ err }, 'cannot report on backups'));
      await pause(clock, LEASE_RENEWAL_MS, tasks.signal);
    }
    await hold();
  }

  tasks.spawn(run());
  tasks.spawn(keepReporting());
}
