import {
  builtIn,
  conditionOf,
  conditionsWith,
  type ConditionUpdate,
  FlotillaError,
  generationOf,
  hasCode,
  IDENTITY_NAMESPACE,
  ignoring,
  isTerminating,
  type KubeObject,
  manifestsOf,
  type ManifestStatus,
  messageOf,
  splitApiVersion,
  uidOf,
  unlessEmpty,
  withoutFinalizer,
  Work,
  WORK_FINALIZER,
} from '@flotilla/model';
import type { Outcome, Runtime, Turn } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { deliver, mirroredCopy, type Parcel, type Target, withdraw } from './delivery.ts';

/** A member's own namespace has none of our labels, so no watch tells us if it goes. */
const UNWATCHED_INTERVAL = 30_000;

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

async function statusOf(parcel: Parcel, ordinal: number): Promise<ManifestStatus> {
  const { work, manifest, type, recorded, interpreter } = parcel;
  const { copy, delivered } = work.spec.suspendDispatching
    ? { copy: await mirroredCopy(parcel), delivered: recorded?.delivered }
    : await deliver(parcel);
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
  const [status, isHealthy] = await Promise.all([
    interpreter.InterpretStatus(copy).catch(ignoring('Invalid')),
    interpreter.InterpretHealth(copy).catch(ignoring('Invalid')),
  ]);
  return {
    identifier,
    delivered,
    status,
    health: isHealthy === undefined ? 'Unknown' : isHealthy ? 'Healthy' : 'Unhealthy',
  };
}

function conditionsOf(work: Work, errors: readonly unknown[]): ConditionUpdate[] {
  const says = (type: string, isTrue: boolean, reason: string, message: string): ConditionUpdate => ({
    type,
    status: isTrue ? 'True' : 'False',
    reason,
    message,
    observedGeneration: generationOf(work),
  });
  if (work.spec.suspendDispatching) {
    return [says('Dispatching', false, 'SuspendDispatching', 'Work dispatching is in a suspended state.')];
  }
  const total = manifestsOf(work).length;
  const failure = `Failed to apply all manifests (${total - errors.length}/${total}): ${errors.map(messageOf).join('; ')}`;
  return [
    says('Dispatching', true, 'Dispatching', 'Work is being dispatched to member clusters.'),
    errors.length > 0
      ? says('Applied', false, 'AppliedFailed', failure)
      : says('Applied', true, 'AppliedSuccessful', 'Manifest has been successfully applied'),
  ];
}

/** A lost race says nothing about the copy. Nor does a lack of any answer, about one that is already in place. */
function isInconclusive(work: Work, error: unknown): boolean {
  const wasApplied = conditionOf(work, 'Applied')?.status === 'True';
  return hasCode(error, 'Conflict', 'AlreadyExists') || (wasApplied && hasCode(error, 'ServiceUnavailable'));
}

export async function reconcileWork(
  { cache, clock }: Runtime,
  { commit, signal }: Turn,
  target: Target,
  work: Work,
): Promise<Outcome> {
  const identity = cache.view(builtIn.Namespace).get(IDENTITY_NAMESPACE);
  if (!identity) throw new FlotillaError('ServiceUnavailable', 'the api service has not set the control plane up yet');
  const parcels = manifestsOf(work).map((manifest, ordinal) => ({
    manifest,
    parcel: parcelOf(target, uidOf(identity), work, manifest, ordinal),
  }));

  if (isTerminating(work)) {
    for (const { parcel } of parcels) if (parcel) await withdraw(parcel);
    await commit([put(Work, work, withoutFinalizer(work, WORK_FINALIZER))]);
    return 'done';
  }

  const manifestStatuses: ManifestStatus[] = [];
  const errors: unknown[] = [];
  for (const [ordinal, { manifest, parcel }] of parcels.entries()) {
    try {
      if (!parcel) {
        throw new FlotillaError('NotFound', `the member does not serve ${manifest.kind} in ${manifest.apiVersion}`);
      }
      manifestStatuses.push(await statusOf(parcel, ordinal));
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
      status: { ...work.status, conditions, manifestStatuses: unlessEmpty(manifestStatuses) },
    }),
  ]);
  if (errors.length > 0) throw errors[0];
  const reliesOnUnwatched = !work.spec.suspendDispatching && manifestStatuses.some(({ delivered }) => !delivered);
  return reliesOnUnwatched ? { againAt: clock.now() + UNWATCHED_INTERVAL } : 'done';
}
