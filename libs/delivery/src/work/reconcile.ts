import { FlotillaError, hasCode, isFinal } from '@flotilla/base';
import { own, unlessEmpty } from '@flotilla/base/json';
import type { Outcome } from '@flotilla/controller';
import { AWAIT_EXIT, manifestsOf, type ManifestStatus, type Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import {
  conditionOf,
  conditionsWith,
  hasFinalizer,
  isTerminating,
  type KubeObject,
  warningEvent,
} from '@flotilla/kube';
import { type ApplyResult, cachedCopy, deliver, lingers, type Target, withdraw, type WorkManifest } from './apply.ts';
import { applyErrorOf, conditionsOf, failureEvents, suspensionEvents, writeEvents } from './report.ts';
import { statusOf } from './status.ts';
import { withdrawalOf } from './withdrawal.ts';

/** A member's own namespace has none of our labels, so no watch tells us if it goes. */
const UNWATCHED_INTERVAL_MS = 30_000;
const EXIT_INTERVAL_MS = 1000;

/** Nothing if the member does not serve the manifest's kind. */
function itemOf(target: Target, work: Work, manifest: KubeObject, ordinal: number): WorkManifest | undefined {
  const { apiVersion, kind } = manifest;
  const recorded = work.status?.manifestStatuses?.find(
    ({ identifier }) => identifier.ordinal === ordinal && identifier.kind === kind,
  );
  const served = target.cluster.status?.apiEnablements?.find(({ groupVersion }) => groupVersion === apiVersion);
  const plural = served?.resources?.find((one) => one.kind === kind)?.name ?? recorded?.identifier.resource;
  return plural ? { ...target, work, manifest, recorded, type: { apiVersion, plural } } : undefined;
}

const applyUnlessSuspended = async (item: WorkManifest): Promise<ApplyResult> =>
  item.work.spec.suspendDispatching
    ? { copy: await cachedCopy(item), delivered: item.recorded?.delivered }
    : deliver(item);

/** A lost race says nothing about the copy. Nor does a lack of any answer, about one that is already in place. */
function isInconclusive(work: Work, error: unknown): boolean {
  const wasApplied = conditionOf(work, 'Applied')?.status === 'True';
  return hasCode(error, 'Conflict', 'AlreadyExists', 'Fenced') || (wasApplied && hasCode(error, 'ServiceUnavailable'));
}

const itemsOf = (target: Target, work: Work) =>
  manifestsOf(work).map((manifest, ordinal) => ({ manifest, item: itemOf(target, work, manifest, ordinal) }));

/** For a Work that has gone: removes a copy of it that has turned up since. */
export async function withdrawAgain(target: Target, work: Work): Promise<void> {
  for (const { item } of itemsOf(target, work)) {
    if (item && (await cachedCopy(item))) await withdraw(item);
  }
}

async function withdrawWork(target: Target, work: Work): Promise<Outcome> {
  const { member, sink, lease, signal } = target;
  const served = itemsOf(target, work).flatMap(({ item }) => item ?? []);
  try {
    for (const item of served) await withdraw(item);
    for (const item of own(work.metadata.annotations, AWAIT_EXIT) ? served : []) {
      if (await lingers(item)) return { againAt: member.clock.now() + EXIT_INTERVAL_MS };
    }
  } catch (error) {
    if (!signal.aborted && !isInconclusive(work, error)) failureEvents(work, error).forEach(sink.recordEvent);
    throw error;
  }
  const doubtAt = Math.max(lease.heldSince, member.doubtAt);
  await sink.release(
    work,
    hasFinalizer(work, WORK_FINALIZER) ? withdrawalOf(work, doubtAt, member.clock.now()) : undefined,
  );
  return 'done';
}

async function applyWork(target: Target, work: Work): Promise<Outcome> {
  const [{ sink, signal }, { clock }] = [target, target.member];
  const manifestStatuses: ManifestStatus[] = [];
  const errors: unknown[] = [];
  const ruleFaults: FlotillaError[] = [];
  const onFault = (reason: string, error: FlotillaError) => {
    sink.recordEvent(warningEvent(work, reason, error.message));
    ruleFaults.push(error);
  };
  let againAt = Infinity;
  for (const [ordinal, { manifest, item }] of itemsOf(target, work).entries()) {
    try {
      if (!item) {
        throw new FlotillaError('NotFound', `the member does not serve ${manifest.kind} in ${manifest.apiVersion}`);
      }
      const result = await applyUnlessSuspended(item);
      writeEvents(work, result).forEach(sink.recordEvent);
      const isUnwatched = !work.spec.suspendDispatching && !result.delivered;
      againAt = Math.min(againAt, result.againAt ?? (isUnwatched ? clock.now() + UNWATCHED_INTERVAL_MS : Infinity));
      manifestStatuses.push(await statusOf(item, ordinal, result, onFault));
    } catch (error) {
      if (signal.aborted || isInconclusive(work, error)) throw error;
      errors.push(error);
      // What was delivered before is still there, and must still be recognized.
      const { identifier, delivered } = item?.recorded ?? {};
      if (identifier) manifestStatuses.push({ identifier, delivered, health: 'Unknown' });
    }
  }
  const conditions = conditionsWith(work, clock.now(), ...conditionsOf(work, errors));
  const status = {
    ...work.status,
    conditions,
    manifestStatuses: unlessEmpty(manifestStatuses),
    applyErrors: unlessEmpty(errors.map(applyErrorOf)),
  };
  await sink.report(work, status, [
    ...suspensionEvents(work),
    ...errors.flatMap((error) => failureEvents(work, error)),
  ]);

  const [failure] = [...errors, ...ruleFaults];
  if (failure === undefined) return { againAt };
  // A rule that fails on our own copy need not be asked again until that changes. Nothing else here is all watched.
  const final = errors.length === 0 && ruleFaults.every(isFinal) && againAt === Infinity;
  throw failure instanceof FlotillaError
    ? new FlotillaError(failure.code, failure.message, { final })
    : (failure as Error);
}

export const reconcileWork = (target: Target, work: Work): Promise<Outcome> =>
  isTerminating(work) ? withdrawWork(target, work) : applyWork(target, work);
