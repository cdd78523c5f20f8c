// The operations on values that ownership is worked out with.
import { FlotillaError } from '@flotilla/base';
import { isList, jsonEqual } from '@flotilla/base/json';
import { resolve, type Schema } from '@flotilla/kube/schema';
import { arrange } from '../patch/arrange.ts';
import { below, describePath, type FieldPath, type FieldSet, pathCounter, pathTo, ROOT } from './field-set.ts';
import { assembled, keysOf, type Part, partsOf } from './structure.ts';

const byStep = (parts: readonly Part[]) => new Map(parts.map((part) => [part.step, part]));

/** The fields that whoever applies this value has an opinion on. */
export function fieldsOf(root: unknown, rootSchema: Schema): Set<FieldPath> {
  const [fields, counted] = [new Set<FieldPath>(), pathCounter()];
  function visit(value: unknown, schema: Schema, path: FieldPath, isDeclared: boolean): void {
    const parts = partsOf(value, schema);
    if (!isDeclared || !parts || (parts.length === 0 && !isList(value))) fields.add(counted(path));
    for (const part of parts ?? []) visit(part.value, part.schema, below(path, part.step), part.isDeclared);
  }
  visit(root, rootSchema, ROOT, true);
  return fields;
}

export interface Difference {
  /** Added, or given another value. */
  readonly changed: Set<FieldPath>;
  readonly removed: Set<FieldPath>;
}

export function compare(before: unknown, after: unknown, schema: Schema): Difference {
  const difference = { changed: new Set<FieldPath>(), removed: new Set<FieldPath>() };
  const counted = pathCounter();
  function visit(was: unknown, is: unknown, shape: Schema, path: FieldPath): void {
    if (jsonEqual(was, is)) return;
    const [old, current] = [partsOf(was, shape), partsOf(is, shape)];
    if (is === undefined) difference.removed.add(counted(path));
    else if (!old || !current) difference.changed.add(counted(path));
    const [olds, currents] = [byStep(old ?? []), byStep(current ?? [])];
    for (const [step, part] of new Map([...olds, ...currents])) {
      visit(olds.get(step)?.value, currents.get(step)?.value, part.schema, below(path, step));
    }
  }
  visit(before, after, schema, ROOT);
  return difference;
}

/** The live value with the applied one laid over it. */
export function merged(live: unknown, applied: unknown, schema: Schema, path = ROOT): unknown {
  const ours = partsOf(applied, schema);
  if (!ours) return applied;
  const theirs = (isList(live) === isList(applied) && partsOf(live, schema)) || [];
  const [wanted, existing] = [byStep(ours), byStep(theirs)];
  const twice = ours.find((part) => wanted.get(part.step) !== part);
  if (twice) throw new FlotillaError('BadRequest', `${describePath(below(path, twice.step))} is given twice`);

  const updated = ours.map((part) => ({
    ...part,
    value: merged(existing.get(part.step)?.value, part.value, part.schema, below(path, part.step)),
  }));
  const all = [...theirs.filter(({ step }) => !wanted.has(step)), ...updated];
  return assembled(applied, isList(applied) ? arrange(all, theirs, ours, ({ step }) => step) : all);
}

const METADATA = pathTo('metadata');

export interface Claims {
  /** What the applier had, and all that holds any of it. */
  readonly had: FieldSet;
  readonly owned: FieldSet;
  /** `owned`, and all that holds any of it. */
  readonly inUse: FieldSet;
}

/** The value without what the applier has given up and nobody else wants. */
export function pruned(
  value: unknown,
  schema: Schema,
  claims: Claims,
  path = ROOT,
  keys: readonly string[] = [],
): unknown {
  const parts = partsOf(value, schema);
  if (!parts) return value;
  const kept = parts.flatMap((part) => {
    const at = below(path, part.step);
    if (!claims.had.has(at) || keys.includes(part.step.slice(2))) return [part];
    // Labels and annotations also hold the controllers' marks, which have no owner.
    const isShared = at === METADATA || path === METADATA;
    const isWanted = isList(value) ? claims.owned.has(at) : claims.inUse.has(at);
    if (!isWanted && !(isShared && partsOf(part.value, part.schema))) return [];
    const itemKeys = isList(value) ? keysOf(resolve(schema)) : [];
    return [{ ...part, value: pruned(part.value, part.schema, claims, at, itemKeys) }];
  });
  return assembled(value, kept);
}
