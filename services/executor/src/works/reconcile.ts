import { FlotillaError, hasCode } from '@flotilla/base';
import { own, unlessEmpty } from '@flotilla/base/json';
import { AWAIT_EXIT, manifestsOf, type ManifestStatus, Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import {
  conditionOf,
  conditionsWith,
  hasFinalizer,
  isTerminating,
  type KubeObject,
  splitApiVersion,
  uidOf,
  warningEvent,
  withoutFinalizer,
} from '@flotilla/kube';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import type { Outcome, Runtime, Turn } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { deliver, lingers, mirroredCopy, type Parcel, type Receipt, type Target, withdraw } from './delivery.ts';
import { applyErrorOf, conditionsOf, failureEvents, suspensionEvents, writeEvents } from './report.ts';
import { recordOfWithdrawal } from './withdrawals.ts';

/** A member's own namespace has none of our labels, so no watch tells us if it goes. */
const UNWATCHED_INTERVAL = 30_000;
const EXIT_INTERVAL = 1000;

/** Nothing if the member does not serve the manifest's kind. */
function parcelOf(
  target: Target,
  controlPlane: string,
  work: Work,
  manifest: KubeObject,
  ordinal: number,
): Parcel | undefined {
  const { apiVersion, kind } = manifest;
  const recorded = work.status?.manifestStatuses?.find(
    ({ identifier }) => identifier.ordinal === ordinal && identifier.kind === kind,
  );
  const served = target.cluster.status?.apiEnablements?.find(({ groupVersion }) => groupVersion === apiVersion);
  const plural = served?.resources?.find((one) => one.kind === kind)?.name ?? recorded?.identifier.resource;
  return plural ? { ...target, controlPlane, work, manifest, recorded, type: { apiVersion, plural } } : undefined;
}

async function statusOf(
  parcel: Parcel,
  ordinal: number,
  { copy, delivered }: Receipt,
  onFault: (reason: string, error: FlotillaError) => void,
): Promise<ManifestStatus> {
  const { manifest, type, interpreter } = parcel;
  const { name, namespace } = manifest.metadata;
  const identifier = {
    ordinal,
    ...splitApiVersion(type.apiVersion),
    kind: manifest.kind,
    resource: type.plural,
    namespace,
    name,
  };
  if (!copy) return { identifier, delivered, health: 'Unknown' };
  const telling = (reason: string) => (error: unknown) => {
    if (!hasCode(error, 'Invalid')) throw error;
    onFault(reason, error);
    return undefined;
  };
  const [status, isHealthy] = await Promise.all([
    interpreter.InterpretStatus(copy).catch(telling('ReflectStatusFailed')),
    interpreter.InterpretHealth(copy).catch(telling('InterpretHealthFailed')),
  ]);
  return {
    identifier,
    delivered,
    status,
    health: isHealthy === undefined ? 'Unknown' : isHealthy ? 'Healthy' : 'Unhealthy',
  };
}

const receiptOf = async (parcel: Parcel): Promise<Receipt> =>
  parcel.work.spec.suspendDispatching
    ? { copy: await mirroredCopy(parcel), delivered: parcel.recorded?.delivered }
    : deliver(parcel);

/** A lost race says nothing about the copy. Nor does a lack of any answer, about one that is already in place. */
function isInconclusive(work: Work, error: unknown): boolean {
  const wasApplied = conditionOf(work, 'Applied')?.status === 'True';
  return hasCode(error, 'Conflict', 'AlreadyExists', 'Fenced') || (wasApplied && hasCode(error, 'ServiceUnavailable'));
}

function parcelsOf({ cache }: Runtime, target: Target, work: Work) {
  const identity = cache.view(builtIn.Namespace).get(IDENTITY_NAMESPACE);
  if (!identity) throw new FlotillaError('ServiceUnavailable', 'the api service has not set the control plane up yet');
  return manifestsOf(work).map((manifest, ordinal) => ({
    manifest,
    parcel: parcelOf(target, uidOf(identity), work, manifest, ordinal),
  }));
}

/** For a Work that has gone: removes a copy of it that has turned up since. */
export async function withdrawAgain(runtime: Runtime, target: Target, work: Work): Promise<void> {
  for (const { parcel } of parcelsOf(runtime, target, work)) {
    if (parcel && (await mirroredCopy(parcel))) await withdraw(parcel);
  }
}

export async function reconcileWork(runtime: Runtime, turn: Turn, target: Target, work: Work): Promise<Outcome> {
  const [{ clock }, { commit, tell, signal }] = [runtime, turn];
  const parcels = parcelsOf(runtime, target, work);

  if (isTerminating(work)) {
    try {
      for (const { parcel } of parcels) if (parcel) await withdraw(parcel);
      for (const { parcel } of own(work.metadata.annotations, AWAIT_EXIT) ? parcels : []) {
        if (parcel && (await lingers(parcel))) return { againAt: clock.now() + EXIT_INTERVAL };
      }
    } catch (error) {
      if (!signal.aborted && !isInconclusive(work, error)) failureEvents(work, error).forEach(tell);
      throw error;
    }
    const doubtAt = Math.max(turn.heldSince, target.member.doubtAt);
    const record = hasFinalizer(work, WORK_FINALIZER) ? recordOfWithdrawal(work, doubtAt, clock.now()) : [];
    await commit([put(Work, work, withoutFinalizer(work, WORK_FINALIZER)), ...record]);
    return 'done';
  }

  const manifestStatuses: ManifestStatus[] = [];
  const errors: unknown[] = [];
  const ruleFaults: FlotillaError[] = [];
  const onFault = (reason: string, error: FlotillaError) => {
    tell(warningEvent(work, reason, error.message));
    ruleFaults.push(error);
  };
  let againAt = Infinity;
  for (const [ordinal, { manifest, parcel }] of parcels.entries()) {
    try {
      if (!parcel) {
        throw new FlotillaError('NotFound', `the member does not serve ${manifest.kind} in ${manifest.apiVersion}`);
      }
      const receipt = await receiptOf(parcel);
      writeEvents(work, receipt).forEach(tell);
      const isUnwatched = !work.spec.suspendDispatching && !receipt.delivered;
      againAt = Math.min(againAt, receipt.againAt ?? (isUnwatched ? clock.now() + UNWATCHED_INTERVAL : Infinity));
      manifestStatuses.push(await statusOf(parcel, ordinal, receipt, onFault));
    } catch (error) {
      if (signal.aborted || isInconclusive(work, error)) throw error;
      errors.push(error);
      // What was delivered before is still there, and must still be recognized.
      const { identifier, delivered } = parcel?.recorded ?? {};
      if (identifier) manifestStatuses.push({ identifier, delivered, health: 'Unknown' });
    }
  }
  const conditions = conditionsWith(work, clock.now(), ...conditionsOf(work, errors));
  await commit([
    put(Work, work, {
      ...work,
      status: {
        ...work.status,
        conditions,
        manifestStatuses: unlessEmpty(manifestStatuses),
        applyErrors: unlessEmpty(errors.map(applyErrorOf)),
      },
    }),
    ...suspensionEvents(work),
    ...errors.flatMap((error) => failureEvents(work, error)),
  ]);
  if (errors.length + ruleFaults.length > 0) throw [...errors, ...ruleFaults][0];
  return { againAt };
}
