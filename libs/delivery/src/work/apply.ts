// Brings one object on a member into line with its manifest, and writes only if that is needed.
import { digestOf, FlotillaError, ignoring } from '@flotilla/base';
import { jsonEqual, own, unlessEmpty } from '@flotilla/base/json';
import { copySettingsOf } from '@flotilla/kinds/placement';
import { Mark } from '@flotilla/kinds/work';
import { isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import { hasFinished, holdsData } from '@flotilla/rules/copies';
import { isJob, succeededIn } from '@flotilla/rules/status';
import { isOurs, ourPartOf, stamped } from './copy.ts';
import { differingFields, withoutRetained } from './difference.ts';
import { droppedFrom, settledSchemaOf } from './dropped.ts';
import { ApplyError } from './errors.ts';
import { finishedRun, isSecondRun, unlessSecondRun } from './run-once.ts';
import {
  type ApplyResult,
  cachedCopy,
  create,
  type Delivery,
  type Differences,
  isNamespace,
  readLive,
  remove,
  type WorkManifest,
} from './target.ts';
import { planUpdate, sendUpdate, type Update } from './update.ts';

/** No watch tells of a change to an object that lacks our label. */
const UNWATCHED_INTERVAL_MS = 30_000;

/** With `sent`, it leaves out what that has kept for the member, so that the member's further changes do not count. */
function digestOfCopy({ desired }: Delivery, copy: KubeObject, sent?: KubeObject): string {
  const ours = (object: KubeObject) => ourPartOf(object, desired);
  return digestOf(sent ? withoutRetained(ours(copy), ours(sent), ours(desired)) : ours(copy));
}

const differencesIn = (plan: Update | undefined): Differences => ({
  contested: unlessEmpty(plan?.contested.slice()),
  removed: unlessEmpty(plan?.removed.slice()),
  scaledByMember: plan?.scaledTo !== undefined || undefined,
  scaledTo: plan?.scaledTo,
});

/** What there is to report of a copy that needs no write. Nothing if it needs one. */
async function atRest(
  delivery: Delivery,
  copy: KubeObject,
  { isCached = false } = {},
): Promise<ApplyResult | undefined> {
  const { desired, delivered, recorded } = delivery;
  if (!delivered || isTerminating(copy)) return undefined;
  const isAsDelivered = (sent?: KubeObject) => delivered.result === digestOfCopy(delivery, copy, sent);
  const plan =
    !recorded?.contested && !recorded?.removed && isAsDelivered() ? undefined : await planUpdate(delivery, copy);

  if (plan && ![plan.object, plan.retained, undefined].some(isAsDelivered)) {
    if (!copySettingsOf(desired).onlyReportsDrift) return undefined;
    const fields = plan.drift.map(({ field, manager }) => ({ field, manager: manager?.name }));
    const drifted = fields.length > 0 ? { fields } : undefined;
    // A difference that is not known yet may be only that the cache lacks our last write.
    if (isCached && !(drifted && jsonEqual(drifted, recorded?.drifted))) return undefined;
    return { copy, delivered, differences: { ...differencesIn(plan), drifted, dropped: recorded?.dropped } };
  }
  if (isJob(copy) && hasFinished(copy)) return { copy, delivered };
  const { dropped, againAt } = await droppedFrom(delivery, plan?.object ?? desired, copy, recorded?.dropped?.schema);
  const isWorthRetrying = dropped && ((await settledSchemaOf(delivery)) ?? dropped.schema) !== dropped.schema;
  const result = { copy, delivered, differences: { ...differencesIn(plan), dropped }, againAt };
  if (!plan && !dropped) delivery.member.verified.note(delivery.manifest, result);
  return isWorthRetrying ? undefined : result;
}

interface Write {
  readonly copy: KubeObject;
  /** The rest is for an update. */
  readonly before?: KubeObject;
  readonly sent?: KubeObject;
  readonly plan?: Update;
  readonly schema?: string;
}

async function afterWrite(delivery: Delivery, { copy, before, sent, plan, schema }: Write): Promise<ApplyResult> {
  const { member, work, desired } = delivery;
  const { dropped, againAt } = await droppedFrom(delivery, sent ?? desired, copy, schema);
  const delivered = {
    sent: delivery.digest,
    result: digestOfCopy(delivery, copy, sent),
    uid: copy.metadata.uid,
    merged: true,
  };
  const result = { copy, delivered, differences: { ...differencesIn(plan), dropped }, againAt };
  if (!sent && !dropped) member.verified.note(delivery.manifest, result);
  if (!delivery.delivered) return { ...result, wrote: 'manifest' };
  const repaired = before ? differingFields(ourPartOf(before, desired), ourPartOf(copy, desired)) : [];
  // The change was the member's own, such as a default that is new to it.
  if (before && repaired.length === 0) return result;
  if (before && plan?.drift.length === 0 && delivery.recorded?.dropped) return { ...result, wrote: 'manifest' };
  member.repairs.count(keyOf(work.metadata), plan?.drift);
  return { ...result, wrote: { repaired } };
}

const createCopy = async (delivery: Delivery) => afterWrite(delivery, { copy: await create(delivery) });

/** Only for a new manifest, or it would go on for as long as something on the member undid it. */
const mayReplace = ({ desired, delivered, work, controlPlane }: Delivery, live: KubeObject) =>
  copySettingsOf(desired).replacesIfImmutable &&
  !delivered &&
  isOurs(live, work, controlPlane) &&
  !holdsData(live) &&
  !hasFinished(live) &&
  !(isJob(live) && succeededIn(live.status) > 0);

async function updateCopy(delivery: Delivery, live: KubeObject): Promise<ApplyResult> {
  // No edit can change what has run, and the member might refuse one for good.
  if (isJob(live) && hasFinished(live) && isOurs(live, delivery.work, delivery.controlPlane)) {
    return {
      copy: live,
      delivered: { sent: delivery.digest, result: digestOfCopy(delivery, live), uid: live.metadata.uid },
    };
  }
  const plan = await planUpdate(delivery, live);
  // Asked first, so that a schema which changes meanwhile still counts as untried.
  const schema = delivery.recorded?.dropped && (await settledSchemaOf(delivery));
  try {
    return await afterWrite(delivery, { ...(await sendUpdate(delivery, plan)), before: live, plan, schema });
  } catch (error) {
    if (!(error instanceof ApplyError && error.reason === 'ImmutableChange' && mayReplace(delivery, live))) throw error;
    await remove(delivery, live);
    return { ...(await createCopy(delivery)), wrote: 'replacement' };
  }
}

function refusalToAdopt({ manifest, cluster }: WorkManifest): FlotillaError {
  const subject = `resource(kind=${manifest.kind}, ${keyOf(manifest.metadata)})`;
  return new ApplyError(
    'AlreadyOnMember',
    `${subject} already exists in the cluster ${cluster.metadata.name} and the ${Mark.conflictResolution} strategy value is empty, Karmada will not manage this resource`,
  );
}

/** For a copy that has gone, or is going as `live`. */
async function replaceDeleted(delivery: Delivery, live: KubeObject | undefined): Promise<ApplyResult> {
  const { desired, delivered } = delivery;
  const finished = finishedRun(delivery, live);
  if (finished) return finished;
  if (delivered && copySettingsOf(desired).onlyReportsDrift) {
    return { delivered, differences: { drifted: { deleted: true } } };
  }
  if (!live) return createCopy(delivery);
  throw new FlotillaError('Forbidden', 'it is being deleted on the member, and will be created again once it has gone');
}

export async function deliver(item: WorkManifest): Promise<ApplyResult> {
  const { member, manifest, work, controlPlane, recorded } = item;
  if (!member.covers(manifest)) {
    // The namespaces of such a member are its own.
    if (isNamespace(manifest)) return {};
    throw new FlotillaError('Forbidden', 'its agent is limited to other namespaces');
  }
  const cached = unlessSecondRun(item, await cachedCopy(item));
  const unchanged = cached && { copy: cached, delivered: recorded?.delivered };
  if (unchanged && member.verified.confirm(manifest, unchanged)) return unchanged;

  const desired = stamped(manifest, work, controlPlane);
  const digest = digestOf(desired);
  const delivered = recorded?.delivered?.sent === digest ? recorded.delivered : undefined;
  const delivery = { ...item, desired, digest, delivered };
  const resting = cached && (await atRest(delivery, cached, { isCached: true }));
  if (resting) return resting;
  const againAt = delivered && member.repairs.postponedUntil(keyOf(work.metadata));
  if (againAt) return { ...asRecorded(item, cached), againAt };
  // A new Work's object is very likely new too, so it is worth a try before looking.
  const created =
    cached || recorded || work.status ? undefined : await createCopy(delivery).catch(ignoring('AlreadyExists'));
  if (created) return created;
  // The member refuses an update if the cache is behind.
  const isEditable = cached && !delivered && recorded?.delivered?.merged && !isTerminating(cached);
  const updated = isEditable && (await updateCopy(delivery, cached).catch(ignoring('Conflict', 'NotFound')));
  if (updated) return updated;

  const live = await readLive(item);
  const mayOverwrite = own(manifest.metadata.annotations, Mark.conflictResolution) === 'overwrite';
  const pollAt = member.clock.now() + UNWATCHED_INTERVAL_MS;
  if (live && !isOurs(live, work, controlPlane) && !mayOverwrite) {
    // A namespace that is already there serves its purpose, and stays the member's own.
    if (isNamespace(manifest)) return { againAt: pollAt };
    throw refusalToAdopt(item);
  }
  if (live && isSecondRun(item, live)) {
    if (!isTerminating(live)) await remove(item, live).catch(ignoring('NotFound'));
    return replaceDeleted(delivery, undefined);
  }
  if (!live || isTerminating(live)) return replaceDeleted(delivery, live);
  const result = await atRest(delivery, live);
  if (!result) return updateCopy(delivery, live);
  return own(live.metadata.labels, Mark.managed) === 'true' ? result : { ...result, againAt: result.againAt ?? pollAt };
}

/** For a copy that is not written to now. What was delivered is still there, and must still be recognized. */
export function asRecorded(item: WorkManifest, cached: KubeObject | undefined): ApplyResult {
  const { delivered, contested, dropped, removed, scaledByMember, scaledTo } = item.recorded ?? {};
  const copy = unlessSecondRun(item, cached);
  return { copy, delivered, differences: copy && { contested, dropped, removed, scaledByMember, scaledTo } };
}
