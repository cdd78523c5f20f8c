// What an update of a copy sends, and what is done if the member refuses it.
import { hasCode, ignoring } from '@flotilla/base';
import { jsonEqual, listAt } from '@flotilla/base/json';
import { copySettingsOf } from '@flotilla/kinds/placement';
import type { ContestedField } from '@flotilla/kinds/work';
import { keyOf, type KubeObject } from '@flotilla/kube';
import { discardedFieldsOf, sharedListsOf, withFixedFields } from '@flotilla/rules/copies';
import { FieldOwners } from '../ownership/field-owners.ts';
import { type Drift, merge, type MergeRules } from '../ownership/merge.ts';
import { recordsOurWrites, takenOver } from '../ownership/takeover.ts';
import { ourPartOf, withIdentityOf, withMemberMetadata } from './copy.ts';
import { ApplyError } from './errors.ts';
import { withMembersReplicas } from './replicas.ts';
import { create, type Delivery, update } from './target.ts';

export interface Update {
  /** The manifest, with all of the copy that is the member's. */
  readonly object: KubeObject;
  /** The manifest with only what its kind's rules retain. */
  readonly retained: KubeObject;
  readonly drift: readonly Drift[];
  readonly contested: readonly ContestedField[];
  readonly removed: readonly string[];
  /** The copy's replicas, if they are not the manifest's and are left so. */
  readonly scaledTo?: number;
  /** The object without the member's additions, which a new manifest may have no room for. */
  bare(): KubeObject;
}

/** A rule that keeps the items which the member has added to a list cannot tell them from those of our last manifest. */
function withoutOurItems(live: KubeObject): KubeObject {
  const owners = FieldOwners.of(live);
  return sharedListsOf(live).reduce((copy, name) => {
    const theirs = listAt(live, name).filter((item) => owners.field(name).item(item).owner?.role !== 'flotilla');
    return { ...copy, [name]: theirs };
  }, live);
}

export async function planUpdate(delivery: Delivery, live: KubeObject): Promise<Update> {
  const { member, work, desired, delivered, recorded, interpreter } = delivery;
  const ours = withMemberMetadata(desired, live);
  const scaled = await withMembersReplicas(delivery, ours, live);
  const retained = withIdentityOf(
    ours,
    await interpreter.Retain(scaled?.manifest ?? ours, delivered ? live : withoutOurItems(live)),
  );
  const wanted = withFixedFields(retained, live);
  const adopted = takenOver(live, desired, recorded?.delivered !== undefined && !recorded.delivered.merged);

  function merged(contested: readonly ContestedField[], keeps: MergeRules['keeps']) {
    const rules = {
      isSameManifest: delivered !== undefined,
      ignored: copySettingsOf(desired).ignoredFields,
      contested,
      removed: recorded?.removed ?? [],
      keeps,
    };
    const { content, ...found } = merge(
      ourPartOf(wanted, wanted),
      ourPartOf(live, wanted),
      FieldOwners.of(adopted ?? live),
      rules,
    );
    const metadata = {
      ...wanted.metadata,
      ...(content.metadata as object),
      managedFields: adopted?.metadata.managedFields,
    };
    return { ...found, object: withIdentityOf(ours, { ...content, metadata } as KubeObject) };
  }
  const neverStored = [...discardedFieldsOf(desired), ...(recorded?.dropped?.fields ?? [])];
  const driftIn = (found: { drift: readonly Drift[] }) =>
    found.drift.filter(({ field }) => !neverStored.includes(field));

  const keeps = recordsOurWrites(adopted ?? live) ? 'all' : 'owned';
  const first = merged(recorded?.contested ?? [], keeps);
  const lost = member.repairs.contestedAmong(keyOf(work.metadata), driftIn(first));
  const last = lost.length > 0 ? merged([...first.contested, ...lost], keeps) : first;
  return {
    ...last,
    retained,
    drift: driftIn(last),
    scaledTo: scaled?.replicas,
    bare: () => merged(last.contested, 'none').object,
  };
}

/** A member validates a new object before it looks for one of that name. */
const wouldCreate = (delivery: Delivery) =>
  create(delivery, { dryRun: true }).then(
    () => true,
    (error: unknown) => hasCode(error, 'AlreadyExists'),
  );

/** Gives the copy, and the object that it was made from. */
export async function sendUpdate(delivery: Delivery, plan: Update): Promise<{ copy: KubeObject; sent: KubeObject }> {
  const send = async (sent: KubeObject) => ({ copy: await update(delivery, sent), sent });
  try {
    return await send(plan.object);
  } catch (refusal) {
    if (!hasCode(refusal, 'Invalid')) throw refusal;
    const bare = plan.bare();
    const result = jsonEqual(bare, plan.object) ? undefined : await send(bare).catch(ignoring('Invalid'));
    if (result) return result;
    throw (await wouldCreate(delivery)) ? new ApplyError('ImmutableChange', refusal.message, refusal.code) : refusal;
  }
}
