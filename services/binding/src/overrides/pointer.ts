// Edits at JSON pointers. Unlike a patch sent to Kubernetes, an override may not replace what is not there.
import { messageOf } from '@flotilla/base';
import { checkJsonLimits, childOf, type Edit, edited, isList, isObject, own, parsePointer } from '@flotilla/base/json';
import { fieldSchema, resolve, type Schema } from '@flotilla/kube/schema';
import type { Budget } from './budget.ts';

/** Runs a step, and puts where it was in front of its error. */
export function at<T>(place: string, step: () => T): T {
  try {
    return step();
  } catch (cause) {
    throw new Error(`${place}: ${messageOf(cause)}`, { cause });
  }
}

export const tokensOf = (pointer: string): string[] => parsePointer(pointer) ?? [pointer];

export const readAt = (root: unknown, pointer: string): unknown =>
  at(pointer, () => tokensOf(pointer).reduce(childOf, root));

export const editOf = ({ operator, value = null }: { operator: Edit['type']; value?: unknown }): Edit =>
  operator === 'remove' ? { type: operator } : { type: operator, value };

const sizeOf = (value: unknown) => (isList(value) ? value.length : isObject(value) ? Object.keys(value).length : 0);

function editedWithin(
  parent: unknown,
  schema: Schema | undefined,
  [token, ...rest]: string[],
  edit: Edit,
  budget: Budget,
): unknown {
  if (token === undefined) return edited(parent, [], edit);
  budget.spend('entries', sizeOf(parent));
  const childSchema = schema && (isObject(parent) ? fieldSchema(schema, token) : resolve(schema).items);
  // Karmada's templates have Kubernetes' defaults filled in, and its users' paths count on that. Ours have not.
  const mayBeDefaulted =
    isObject(parent) && own(parent, token) === undefined && schema && own(resolve(schema).properties, token);
  if (mayBeDefaulted && edit.type === 'remove') return parent;
  if (rest.length === 0) {
    if (edit.type === 'replace' && !mayBeDefaulted) childOf(parent, token);
    return edited(parent, [token], edit);
  }
  const child = mayBeDefaulted && resolve(mayBeDefaulted).properties ? {} : childOf(parent, token);
  return edited(parent, [token], { type: 'replace', value: editedWithin(child, childSchema, rest, edit, budget) });
}

/** With the schema of a built-in kind, a field that it declares counts as being there. */
export const editAt = <T>(root: T, pointer: string, edit: Edit, budget: Budget, schema?: Schema): T =>
  at(pointer, () => {
    const tokens = tokensOf(pointer);
    // One edit after another could otherwise nest a value without end.
    checkJsonLimits(edit.type === 'remove' ? null : edit.value, tokens.length);
    return editedWithin(root, schema, tokens, edit, budget);
  }) as T;
