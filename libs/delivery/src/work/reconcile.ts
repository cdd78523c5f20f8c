import { FlotillaError, hasCode, isFinal } from '@flotilla/base';
import { own, unlessEmpty } from '@flotilla/base/json';
import type { Outcome } from '@flotilla/controller';
import {
  AWAIT_EXIT,
  isToStop,
  manifestsOf,
  type ManifestStatus,
  type Work,
  WORK_FINALIZER,
} from '@flotilla/kinds/work';
import { conditionOf, hasFinalizer, isTerminating, keyOf, type KubeObject, uidOf, warningEvent } from '@flotilla/kube';
import { asRecorded, deliver } from './apply.ts';
import { conditionsAfter } from './conditions.ts';
import { ApplyError, InterpreterOutage } from './errors.ts';
import { applyErrorOf, differenceEvents, failureEvents, suspensionEvents, writeEvents } from './report.ts';
import { runOf } from './run-once.ts';
import { type OnFault, statusOf, unjudgedStatusOf } from './status.ts';
import { stopJob } from './stop-job.ts';
import { type ApplyResult, cachedCopy, type Target, type WorkManifest } from './target.ts';
import { lingers, withdraw } from './withdraw.ts';
import { withdrawalOf } from './withdrawal.ts';

const EXIT_INTERVAL_MS = 1000;

/** Nothing if the member does not serve the manifest's kind. */
function itemOf(target: Target, work: Work, manifest: KubeObject, ordinal: number): WorkManifest | undefined {
  const { apiVersion, kind } = manifest;
  const reports = target.member.unreported.get(uidOf(work)) ?? work.status?.manifestStatuses;
  const recorded = reports?.find(({ identifier }) => identifier.ordinal === ordinal && identifier.kind === kind);
  const served = target.cluster.status?.apiEnablements?.find(({ groupVersion }) => groupVersion === apiVersion);
  const plural = served?.resources?.find((one) => one.kind === kind)?.name ?? recorded?.identifier.resource;
  return plural ? { ...target, work, manifest, recorded, type: { apiVersion, plural } } : undefined;
}

/** A lost race says nothing about the copy. Nor does a lack of any answer, about one that is already in place. */
function isInconclusive(work: Work, error: unknown): boolean {
  const wasApplied = conditionOf(work, 'Applied')?.status === 'True';
  return hasCode(error, 'Conflict', 'AlreadyExists', 'Fenced') || (wasApplied && hasCode(error, 'ServiceUnavailable'));
}

const itemsOf = (target: Target, work: Work) =>
  manifestsOf(work).map((manifest, ordinal) => ({ manifest, item: itemOf(target, work, manifest, ordinal) }));

const servedItemsOf = (target: Target, work: Work) => itemsOf(target, work).flatMap(({ item }) => item ?? []);

/** For a Work that has gone: removes a copy of it that has turned up since. */
export async function withdrawAgain(target: Target, work: Work): Promise<void> {
  for (const { item } of itemsOf(target, work)) {
    if (item && (await cachedCopy(item))) await withdraw(item);
  }
}

async function withdrawWork(target: Target, work: Work): Promise<Outcome> {
  const { member, sink, deadline } = target;
  const served = servedItemsOf(target, work);
  try {
    for (const item of served) await withdraw(item);
    for (const item of own(work.metadata.annotations, AWAIT_EXIT) ? served : []) {
      if (await lingers(item)) return { againAt: member.clock.now() + EXIT_INTERVAL_MS };
    }
  } catch (error) {
    if (!deadline.signal.aborted && !isInconclusive(work, error)) failureEvents(work, error).forEach(sink.recordEvent);
    throw error;
  }
  const needsRecord = hasFinalizer(work, WORK_FINALIZER) && member.doubts.has(work);
  await sink.release(work, needsRecord ? withdrawalOf(work) : undefined);
  member.unreported.delete(uidOf(work));
  return 'done';
}

/** With an error, the result is what is known in spite of that. */
interface Attempt {
  readonly item: WorkManifest;
  readonly ordinal: number;
  readonly result: ApplyResult;
  readonly error?: unknown;
}

async function attempt(item: WorkManifest, ordinal: number): Promise<Attempt> {
  const { work, deadline, sink } = item;
  try {
    const result = work.spec.suspendDispatching ? asRecorded(item, await cachedCopy(item)) : await deliver(item);
    writeEvents(work, result).forEach(sink.recordEvent);
    return { item, ordinal, result };
  } catch (error) {
    if (deadline.signal.aborted || (isInconclusive(work, error) && !(error instanceof InterpreterOutage))) throw error;
    const known = asRecorded(item, await cachedCopy(item).catch(() => undefined));
    const hasGoneUnseen = error instanceof ApplyError && error.reason === 'JobOutcomeUnknown';
    return { item, ordinal, result: { ...known, hasGoneUnseen }, error };
  }
}

/**
 * The member's controllers are about to answer a write, and one report can tell of both. That a Job has begun must be
 * stored at once, and a Work whose repairs are postponed would be reported from a cache that may lack the write.
 */
const mayReportLater = ({ member }: Target, work: Work, attempts: readonly Attempt[]) =>
  attempts.some(({ result }) => result.wrote) &&
  !attempts.some(({ result: { copy } }) => copy && runOf(copy)) &&
  !member.unreported.has(uidOf(work)) &&
  !member.repairs.postponedUntil(keyOf(work.metadata));

async function applyWork(target: Target, work: Work): Promise<Outcome> {
  const { member, isBulk } = target;
  const [attempts, unserved]: [Attempt[], FlotillaError[]] = [[], []];
  for (const [ordinal, { manifest, item }] of itemsOf(target, work).entries()) {
    if (item) attempts.push(await attempt(item, ordinal));
    else {
      unserved.push(
        new FlotillaError('NotFound', `the member does not serve ${manifest.kind} in ${manifest.apiVersion}`),
      );
    }
  }
  const isApplied = unserved.length === 0 && attempts.every(({ error }) => error === undefined);
  if (!isApplied || !mayReportLater(target, work, attempts)) return report(target, work, attempts, unserved);
  member.unreported.set(
    uidOf(work),
    attempts.map(({ item, ordinal, result }) => unjudgedStatusOf(item, ordinal, result)),
  );
  member.noteChange(keyOf(work.metadata), isBulk);
  return 'done';
}

async function report(
  target: Target,
  work: Work,
  attempts: readonly Attempt[],
  unserved: readonly FlotillaError[],
): Promise<Outcome> {
  const [{ sink }, { clock, signal, unreported }] = [target, target.member];
  const manifestStatuses: ManifestStatus[] = [];
  const errors: unknown[] = [...unserved];
  const interpreterFaults: FlotillaError[] = [];
  const onFault: OnFault = (error, reason) => {
    if (reason) sink.recordEvent(warningEvent(work, reason, error.message));
    interpreterFaults.push(error);
  };
  for (const { item, ordinal, result, error } of attempts) {
    const outage = error instanceof InterpreterOutage ? error : undefined;
    if (outage) onFault(outage);
    else if (error !== undefined) errors.push(error);
    if (error === undefined || item.recorded || result.copy) {
      manifestStatuses.push(await statusOf(item, ordinal, result, onFault, outage));
    }
  }
  const isSettled = !attempts.some(({ error }) => error instanceof InterpreterOutage);
  const againAt = Math.min(...attempts.map(({ result }) => result.againAt ?? Infinity));
  signal.throwIfAborted();
  const status = {
    ...work.status,
    jobStopped: undefined,
    conditions: conditionsAfter(work, { manifestStatuses, errors, isSettled }, clock.now()),
    manifestStatuses: unlessEmpty(manifestStatuses),
    applyErrors: isSettled ? unlessEmpty(errors.map(applyErrorOf)) : work.status?.applyErrors,
  };
  unreported.set(uidOf(work), manifestStatuses);
  await sink.report(work, status, [
    ...suspensionEvents(work),
    ...errors.flatMap((error) => failureEvents(work, error)),
    ...differenceEvents(work, status.conditions),
  ]);
  unreported.delete(uidOf(work));

  const [failure] = [...errors, ...interpreterFaults];
  if (failure === undefined) return { againAt };
  // A rule that fails on our own copy need not be asked again until that changes. Nothing else here is all watched.
  const final = errors.length === 0 && interpreterFaults.every(isFinal) && againAt === Infinity;
  throw failure instanceof FlotillaError
    ? new FlotillaError(failure.code, failure.message, { final })
    : (failure as Error);
}

export function reconcileWork(target: Target, work: Work): Promise<Outcome> {
  if (isTerminating(work)) return withdrawWork(target, work);
  return isToStop(work) ? stopJob(target, work, servedItemsOf(target, work)) : applyWork(target, work);
}
