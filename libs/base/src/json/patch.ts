// RFC 6902. The libraries for it either refuse a key named `__proto__` or copy through JSON, which loses bigints.
import { FlotillaError, messageOf } from '../errors.ts';
import { stringifyJson } from './codec.ts';
import { filterKeys, isList, isObject, jsonEqual, own, stringAt, valueAt } from './values.ts';

const MAX_OPERATIONS = 10_000;
/** Copying a value into itself doubles it, so a short patch could otherwise fill the memory. */
const MAX_COPIED_LENGTH = 3 << 20;

export type Edit = { type: 'add' | 'replace'; value: unknown } | { type: 'remove' };

/** The tokens of an RFC 6901 pointer, if it is one. */
export const parsePointer = (pointer: string): string[] | undefined =>
  /^[^/]|~(?![01])/.test(pointer)
    ? undefined
    : pointer
        .split('/')
        .slice(1)
        .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));

function pointerAt(operation: unknown, field: string): string[] {
  const pointer = stringAt(operation, field);
  const tokens = pointer === undefined ? undefined : parsePointer(pointer);
  if (!tokens) throw new Error(`"${field}" must be a JSON pointer`);
  return tokens;
}

/** As in Kubernetes, a negative index counts from the end. */
export function indexIn(token: string, length: number): number {
  const index = Number(token) + (token.startsWith('-') ? length : 0);
  if (!/^(0|-?[1-9]\d*)$/.test(token) || index < 0 || index >= length) throw new Error(`there is no item "${token}"`);
  return index;
}

export function childOf(parent: unknown, token: string): unknown {
  const child = isList(parent)
    ? parent[indexIn(token, parent.length)]
    : isObject(parent)
      ? own(parent, token)
      : undefined;
  if (child === undefined) throw new Error(`there is no field "${token}"`);
  return child;
}

export function edited(parent: unknown, [token, ...rest]: readonly string[], edit: Edit): unknown {
  if (token === undefined) return edit.type === 'remove' ? null : edit.value;
  if (rest.length > 0) {
    return edited(parent, [token], { type: 'replace', value: edited(childOf(parent, token), rest, edit) });
  }
  if (isList(parent)) {
    if (edit.type === 'remove') return parent.toSpliced(indexIn(token, parent.length), 1);
    if (edit.type === 'replace') return parent.with(indexIn(token, parent.length), edit.value);
    return parent.toSpliced(token === '-' ? parent.length : indexIn(token, parent.length + 1), 0, edit.value);
  }
  if (!isObject(parent)) throw new Error(`"${token}" is not within an object or a list`);
  // Kubernetes lets `replace` set a field that is absent, and people rely on it.
  if (edit.type !== 'remove') return { ...parent, [token]: edit.value };
  childOf(parent, token);
  return filterKeys(parent, (key) => key !== token);
}

function applyOne(document: unknown, operation: unknown, onCopy: (value: unknown) => void): unknown {
  const type = stringAt(operation, 'op');
  const path = pointerAt(operation, 'path');
  if (type === 'remove') return edited(document, path, { type });
  if (type === 'move' || type === 'copy') {
    const from = pointerAt(operation, 'from');
    const value = from.reduce(childOf, document);
    if (type === 'copy') onCopy(value);
    return edited(type === 'move' ? edited(document, from, { type: 'remove' }) : document, path, {
      type: 'add',
      value,
    });
  }
  if (type !== 'add' && type !== 'replace' && type !== 'test') {
    throw new Error('"op" must be add, remove, replace, move, copy or test');
  }
  const value = valueAt(operation, 'value');
  if (value === undefined) throw new Error('"value" is required');
  if (type !== 'test') return edited(document, path, { type, value });
  if (!jsonEqual(path.reduce(childOf, document), value)) throw new Error('the test does not hold');
  return document;
}

export function jsonPatch(original: unknown, patch: unknown): unknown {
  if (!isList(patch)) throw new FlotillaError('BadRequest', 'a JSON patch must be a list of operations');
  if (patch.length > MAX_OPERATIONS) {
    throw new FlotillaError('RequestEntityTooLarge', `a JSON patch may have at most ${MAX_OPERATIONS} operations`);
  }
  let copied = 0;
  const onCopy = (value: unknown) => {
    copied += stringifyJson(value).length;
    if (copied > MAX_COPIED_LENGTH) throw new Error('the patch copies more than 3 MiB');
  };
  return patch.reduce((document, operation, index) => {
    try {
      return applyOne(document, operation, onCopy);
    } catch (cause) {
      const where = stringAt(operation, 'path') ?? 'no path';
      throw new FlotillaError('Invalid', `patch operation ${index} (${where}): ${messageOf(cause)}`, { cause });
    }
  }, original);
}
