// RFC 6902. The libraries for it either refuse a key named `__proto__` or copy through JSON, which loses bigints.
import { FlotillaError, messageOf } from '../errors.ts';
import { checkJsonLimits, parseJson, stringifyJson } from './codec.ts';
import { isList, isObject, jsonEqual, own, stringAt, valueAt } from './values.ts';

const MAX_OPERATIONS = 10_000;
/** Copying a value into itself doubles it, so a short patch could otherwise fill the memory. */
const MAX_COPIED_LENGTH = 3 << 20;
/** An item that is added to a list, or removed, shifts all that follow it. */
const MAX_SHIFTED_ITEMS = 100_000_000;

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

type Container = unknown[] | Record<string, unknown>;

/** A document under edit. Each list or object is copied when it is first changed, and after that is changed in place. */
class Draft {
  readonly #own = new WeakSet<object>();
  #copiedLength = 0;
  #shiftedItems = 0;

  constructor(public root: unknown) {}

  read(path: readonly string[]): unknown {
    return path.reduce(childOf, this.root);
  }

  copyOf(path: readonly string[]): unknown {
    const value = this.read(path);
    // Moves can have nested it deeper than can be written.
    checkJsonLimits(value);
    const json = stringifyJson(value);
    this.#copiedLength += json.length;
    if (this.#copiedLength > MAX_COPIED_LENGTH) throw new Error('the patch copies more than 3 MiB');
    return parseJson(json);
  }

  edit(path: readonly string[], edit: Edit): void {
    const last = path.at(-1);
    if (last === undefined) {
      this.root = edit.type === 'remove' ? null : edit.value;
      return;
    }
    let parent = this.#writable(this.root, path[0]);
    this.root = parent;
    for (const [depth, token] of path.slice(0, -1).entries()) {
      const value = this.#writable(childOf(parent, token), path[depth + 1]);
      this.#change(parent, token, { type: 'replace', value });
      parent = value;
    }
    this.#change(parent, last, edit);
  }

  #writable(value: unknown, token = ''): Container {
    if (!isList(value) && !isObject(value)) throw new Error(`"${token}" is not within an object or a list`);
    if (this.#own.has(value)) return value as Container;
    const copy = isList(value) ? [...value] : { ...value };
    this.#own.add(copy);
    return copy;
  }

  #change(parent: Container, token: string, edit: Edit): void {
    if (Array.isArray(parent)) {
      this.#changeList(parent, token, edit);
    } else if (edit.type === 'remove') {
      childOf(parent, token);
      Reflect.deleteProperty(parent, token);
    } else {
      // Kubernetes lets `replace` set a field that is absent, and people rely on it.
      Object.defineProperty(parent, token, { value: edit.value, enumerable: true, writable: true, configurable: true });
    }
  }

  #changeList(list: unknown[], token: string, edit: Edit): void {
    if (edit.type === 'replace') {
      list[indexIn(token, list.length)] = edit.value;
      return;
    }
    const isAdded = edit.type === 'add';
    const index = isAdded && token === '-' ? list.length : indexIn(token, list.length + Number(isAdded));
    this.#shiftedItems += list.length - index;
    if (this.#shiftedItems > MAX_SHIFTED_ITEMS) {
      throw new Error('the patch shifts more than 100 million items of lists');
    }
    if (edit.type === 'remove') list.splice(index, 1);
    else list.splice(index, 0, edit.value);
  }
}

export function edited(root: unknown, path: readonly string[], edit: Edit): unknown {
  const draft = new Draft(root);
  draft.edit(path, edit);
  return draft.root;
}

function applyOne(draft: Draft, operation: unknown): void {
  const type = stringAt(operation, 'op');
  const path = pointerAt(operation, 'path');
  if (type === 'remove') {
    draft.edit(path, { type });
  } else if (type === 'move' || type === 'copy') {
    const from = pointerAt(operation, 'from');
    const value = type === 'copy' ? draft.copyOf(from) : draft.read(from);
    if (type === 'move') draft.edit(from, { type: 'remove' });
    draft.edit(path, { type: 'add', value });
  } else if (type === 'add' || type === 'replace' || type === 'test') {
    const value = valueAt(operation, 'value');
    if (value === undefined) throw new Error('"value" is required');
    if (type !== 'test') draft.edit(path, { type, value });
    else if (!jsonEqual(draft.read(path), value)) throw new Error('the test does not hold');
  } else {
    throw new Error('"op" must be add, remove, replace, move, copy or test');
  }
}

export function jsonPatch(original: unknown, patch: unknown): unknown {
  if (!isList(patch)) throw new FlotillaError('BadRequest', 'a JSON patch must be a list of operations');
  if (patch.length > MAX_OPERATIONS) {
    throw new FlotillaError('RequestEntityTooLarge', `a JSON patch may have at most ${MAX_OPERATIONS} operations`);
  }
  const draft = new Draft(original);
  for (const [index, operation] of patch.entries()) {
    try {
      applyOne(draft, operation);
    } catch (cause) {
      const where = stringAt(operation, 'path') ?? 'no path';
      throw new FlotillaError('Invalid', `patch operation ${index} (${where}): ${messageOf(cause)}`, { cause });
    }
  }
  checkJsonLimits(draft.root);
  return draft.root;
}
