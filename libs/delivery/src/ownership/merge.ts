// The object that an update sends: the manifest, and all of the copy that is the member's.
import { digestOf } from '@flotilla/base';
import { isList, isObject, type JsonObject, jsonEqual, own, unlessEmpty } from '@flotilla/base/json';
import type { ContestedField } from '@flotilla/kinds/work';
import { isBlank, isZero } from './blank.ts';
import type { FieldOwners } from './field-owners.ts';
import { type FieldPath, formatPath, itemStep, matchesPath } from './field-path.ts';
import type { Manager } from './managers.ts';
import { pairByGuess, pairByKeys } from './pairing.ts';

const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

/** A field that someone else has changed, added or removed. A removal leaves no trace of who made it. */
export interface Drift {
  readonly field: string;
  readonly manager?: Manager;
  /** A digest of what the manifest has there, unless it has nothing. */
  readonly wanted?: string;
}

export interface MergeRules {
  /** The copy was made from this very manifest, so nothing in it is left over from an earlier one. */
  readonly isSameManifest: boolean;
  /** Which of the member's fields stay. One with no owner is admission's, unless our own writes went unrecorded. */
  readonly keeps: 'all' | 'owned' | 'none';
  /** Patterns of the fields in which anyone's changes stay. */
  readonly ignored: readonly string[];
  readonly contested: readonly ContestedField[];
  /** The ignored fields that were found to have been removed under an earlier manifest. */
  readonly removed: readonly string[];
}

export interface Merged {
  readonly content: JsonObject;
  /** What sending it would undo. */
  readonly drift: readonly Drift[];
  /** Those of the contested fields that it still gives way on. */
  readonly contested: readonly ContestedField[];
  readonly removed: readonly string[];
}

interface Place {
  readonly path: FieldPath;
  readonly owners: FieldOwners;
  readonly keepsUnowned: boolean;
  /** Inside an atomic value of a new manifest, a controller's additions cannot be told from an earlier manifest's. */
  readonly keepsAdditions: boolean;
  readonly isIgnored: boolean;
}

function isMembers({ owners: { owner }, keepsUnowned, keepsAdditions, isIgnored }: Place): boolean {
  if (!owner) return keepsUnowned;
  if (isIgnored) return owner.role !== 'flotilla';
  return owner.role === 'subresource' || (owner.role === 'controller' && keepsAdditions);
}

/** `kubectl rollout restart` works by a time in the pod template. To take it back would be to restart again. */
function isLaterRestart(desired: unknown, live: unknown, { path, owners }: Place): boolean {
  if (path.at(-1) !== RESTARTED_AT || typeof live !== 'string') return false;
  if (typeof desired === 'string') return Date.parse(live) > Date.parse(desired);
  return owners.owner?.role !== 'flotilla';
}

class Merger {
  readonly drift: Drift[] = [];
  readonly contested: ContestedField[] = [];
  readonly removed: string[] = [];

  constructor(private readonly rules: MergeRules) {}

  fields(desired: JsonObject, live: JsonObject, place: Place): JsonObject {
    const names = new Set([...Object.keys(desired), ...Object.keys(live)]);
    const fields = [...names].map((name) => [
      name,
      this.#value(own(desired, name), own(live, name), this.#atField(place, name)),
    ]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as JsonObject;
  }

  #value(desired: unknown, live: unknown, place: Place): unknown {
    if (jsonEqual(desired, live)) return desired;
    if (isLaterRestart(desired, live, place)) return live;
    if (live === undefined) return isZero(desired) ? desired : this.#settle(desired, live, place);
    if (isBlank(desired)) return this.#leftOut(live, place) ?? desired;
    const isKnownWhose = this.rules.isSameManifest || !place.owners.isAtomic;
    const inside = { ...place, keepsAdditions: place.keepsAdditions && isKnownWhose };
    if (isObject(desired) && isObject(live)) return this.fields(desired, live, inside);
    if (isList(desired) && isList(live)) return this.#items(desired, live, inside);
    return this.#settle(desired, live, place);
  }

  /** The manifest's items keep their order, and each of the member's stays behind the item that it follows now. */
  #items(desired: readonly unknown[], live: readonly unknown[], place: Place): unknown {
    const keys = place.owners.itemKeys;
    const partners = keys ? pairByKeys(desired, live, keys) : pairByGuess(desired, live);
    const isLinedUp = desired.length === live.length && partners.every((partner, index) => partner === index);
    if (!keys && !isLinedUp) return this.#settle(desired, live, place);

    const merged = desired.map((item, index) => {
      const counterpart = live[partners[index] ?? -1];
      return [this.#value(item, counterpart, this.#atItem(place, index, counterpart ?? item))];
    });
    const partnersOfLive = new Map(partners.map((partner, index) => [partner, index]));
    const leading: unknown[] = [];
    let run = leading;
    for (const [index, item] of live.entries()) {
      const partner = partnersOfLive.get(index);
      if (partner !== undefined) run = merged[partner] ?? run;
      else run.push(this.#added(item, this.#atItem(place, index, item)));
    }
    return [...leading, ...merged.flat()].filter((item) => item !== undefined);
  }

  /** What stays of a value that the manifest does not set. */
  #leftOut(live: unknown, place: Place): unknown {
    if (isObject(live) && !isBlank(live)) {
      // What admission has added to a value of ours goes when that does.
      const keepsUnowned = place.keepsUnowned && !place.owners.hasOursInside;
      return unlessEmpty(this.fields({}, live, { ...place, keepsUnowned }));
    }
    return isList(live) && place.owners.itemKeys
      ? unlessEmpty(this.#items([], live, place) as unknown[])
      : this.#added(live, place);
  }

  #added(live: unknown, place: Place): unknown {
    if (isMembers(place)) return live;
    const { owner } = place.owners;
    if (owner?.role === 'person') this.drift.push({ field: formatPath(place.path), manager: owner });
    return undefined;
  }

  /** The manifest sets one thing, and the copy has another or nothing. */
  #settle(desired: unknown, live: unknown, { path, owners, isIgnored }: Place): unknown {
    const manager = live === undefined ? undefined : owners.owner;
    const [field, wanted] = [formatPath(path), digestOf([desired])];
    // What a new manifest adds would otherwise look just like what someone has removed.
    if (isIgnored && live === undefined && (this.rules.isSameManifest || this.rules.removed.includes(field))) {
      return void this.removed.push(field);
    }
    if (manager?.role === 'subresource' || (isIgnored && live !== undefined && manager?.role !== 'flotilla')) {
      return live;
    }
    const contest = this.rules.contested.find((one) => one.field === field && one.wanted === wanted);
    if (contest && manager?.role !== 'person') {
      this.contested.push(contest);
      return live;
    }
    // A value that is still ours is what the member made of our write, as when `0.5` becomes `500m`.
    if (manager?.role !== 'flotilla') this.drift.push({ field, manager, wanted });
    return desired;
  }

  #atField(place: Place, name: string): Place {
    return this.#at(place, [...place.path, name], place.owners.field(name));
  }

  #atItem(place: Place, index: number, item: unknown): Place {
    return this.#at(place, [...place.path, itemStep(index, item)], place.owners.item(item));
  }

  #at(parent: Place, path: FieldPath, owners: FieldOwners): Place {
    const isIgnored = parent.isIgnored || this.rules.ignored.some((pattern) => matchesPath(pattern, path));
    return { ...parent, path, owners, isIgnored };
  }
}

/** Defaults are recorded as ours, so they are left out, and the member fills them in anew. */
export function merge(desired: JsonObject, live: JsonObject, owners: FieldOwners, rules: MergeRules): Merged {
  const merger = new Merger(rules);
  const { keeps } = rules;
  const root = { path: [], owners, keepsUnowned: keeps === 'all', keepsAdditions: keeps !== 'none', isIgnored: false };
  const content = merger.fields(desired, live, root);
  return { content, drift: merger.drift, contested: merger.contested, removed: merger.removed };
}
