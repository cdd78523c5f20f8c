// JSON into Lua and back. Lua has no null, no long integers and one kind of empty table, so each table remembers the
// value that it was made from, and whatever the script has not changed comes back as it was.
import { isList, isObject, jsonEqual, own } from '@flotilla/base/json';
import { type CApi, REGISTRY, type State, stringAtIndex, Type, withCString } from './c-api.ts';

const MAX_DEPTH = 200;
/** A table may be reached many times over, so a small result could otherwise be endless to write out. */
const MAX_RESULT_SIZE = 16 << 20;
const SIZE_OF_A_VALUE = 16;

/** Where a value is within its argument or result, with this for every index of a list. */
type Path = readonly string[];
const ITEM = '*';

const isPresent = (value: unknown) => value !== null && value !== undefined;
const faultAt = (path: Path, fault: string) => new Error(`${path.join('.') || 'the result'} ${fault}`);

export class Values {
  readonly #origins = new Map<number, object>();
  /** The empty values of the arguments, by path. They say what a script means by a new `{}` there. */
  readonly #empties = new Map<string, object>();
  readonly #longIntegers = new Map<number, bigint>();
  readonly #open = new Set<number>();
  #room = 0;

  constructor(
    private readonly c: CApi,
    private readonly state: State,
  ) {}

  /** `path` is given for an argument, which is remembered. */
  push(value: unknown, path?: Path): void {
    const { c, state } = this;
    c._lua_checkstack(state, 4);
    if (typeof value === 'string') withCString(c, value, (text, length) => c._lua_pushlstring(state, text, length));
    else if (typeof value === 'boolean') c._lua_pushboolean(state, Number(value));
    else if (typeof value === 'number' || typeof value === 'bigint') c._lua_pushnumber(state, Number(value));
    else if (isList(value) || isObject(value)) this.#pushTable(value, path);
    else c._lua_pushnil(state);
    if (typeof value === 'bigint') this.#longIntegers.set(Number(value), value);
  }

  /** Nil is `undefined`. An empty table of no known kind is `{}` at the top, and is left out below it. */
  read(index: number): unknown {
    this.#room = MAX_RESULT_SIZE;
    this.#open.clear();
    return this.#read(index, [], undefined) ?? (this.c._lua_type(this.state, index) === Type.table ? {} : undefined);
  }

  #pushTable(value: object, path: Path | undefined): void {
    const { c, state } = this;
    c._lua_createtable(state, 0, 0);
    if (isList(value)) {
      value.filter(isPresent).forEach((item, index) => {
        this.push(item, path && [...path, ITEM]);
        c._lua_rawseti(state, -2, index + 1);
      });
    } else {
      for (const [key, field] of Object.entries(value)) {
        this.push(key);
        this.push(field, path && [...path, key]);
        c._lua_rawset(state, -3);
      }
    }
    if (!path) return;
    // Held to the end, or a new table could be given its address.
    c._lua_pushvalue(state, -1);
    c._luaL_ref(state, REGISTRY);
    this.#origins.set(c._lua_topointer(state, -1), value);
    const place = JSON.stringify(path);
    if (Object.keys(value).length === 0 && !isObject(this.#empties.get(place))) this.#empties.set(place, value);
  }

  #read(index: number, path: Path, before: unknown): unknown {
    const { c, state } = this;
    this.#spend(SIZE_OF_A_VALUE);
    switch (c._lua_type(state, index)) {
      case Type.nil:
        return undefined;
      case Type.boolean:
        return c._lua_toboolean(state, index) !== 0;
      case Type.string:
        return this.#readString(index);
      case Type.number: {
        const number = c._lua_tonumber(state, index);
        if (!Number.isFinite(number)) throw faultAt(path, `is ${number}`);
        return typeof before === 'bigint' && Number(before) === number
          ? before
          : (this.#longIntegers.get(number) ?? number);
      }
      case Type.table:
        return this.#readTable(index, path);
      default:
        throw faultAt(path, 'is a function');
    }
  }

  #readString(index: number): string {
    const text = stringAtIndex(this.c, this.state, index);
    this.#spend(text.length);
    return text;
  }

  #spend(size: number): void {
    if ((this.#room -= size) < 0) throw new Error('the result is too large');
  }

  #readTable(index: number, path: Path): unknown {
    const { c, state } = this;
    const address = c._lua_topointer(state, index);
    if (this.#open.has(address)) throw faultAt(path, 'is a table that contains itself');
    if (this.#open.size > MAX_DEPTH) throw new Error(`the result is nested more than ${MAX_DEPTH} levels deep`);
    const origin = this.#origins.get(address);
    const itemsBefore = isList(origin) ? origin.filter(isPresent) : [];
    const fieldsBefore = isObject(origin) ? origin : {};

    const [items, fields] = [new Map<number, unknown>(), new Map<string, unknown>()];
    this.#open.add(address);
    c._lua_checkstack(state, 4);
    c._lua_pushnil(state);
    const top = c._lua_gettop(state);
    while (c._lua_next(state, index)) {
      const keyType = c._lua_type(state, top);
      if (keyType === Type.string) {
        const key = this.#readString(top);
        fields.set(key, this.#read(top + 1, [...path, key], own(fieldsBefore, key)));
      } else {
        const place = keyType === Type.number ? c._lua_tonumber(state, top) : NaN;
        items.set(place, this.#read(top + 1, [...path, ITEM], itemsBefore[place - 1]));
      }
      c._lua_settop(state, top);
    }
    this.#open.delete(address);

    if (items.size + fields.size === 0) {
      return origin && !Object.values(origin).some(isPresent) ? origin : this.#emptyFor(origin, path);
    }
    if (items.size === 0) {
      const kept = Object.entries(fieldsBefore).filter(([key, value]) => value === null || fields.has(key));
      return Object.fromEntries([...new Map([...kept, ...fields])].filter(([, value]) => value !== undefined));
    }
    if (fields.size > 0) throw faultAt(path, 'has both named fields and numbered items');
    const list = Array.from({ length: items.size }, (_, place) => {
      if (!items.has(place + 1)) throw faultAt(path, 'has keys that are neither text nor 1, 2, 3 with no gap');
      return items.get(place + 1);
    });
    return isList(origin) && origin.includes(null) && jsonEqual(list, itemsBefore) ? origin : list.filter(isPresent);
  }

  #emptyFor(origin: object | undefined, path: Path): object | undefined {
    const nulls = isObject(origin) ? Object.entries(origin).filter(([, value]) => value === null) : [];
    return nulls.length > 0 ? Object.fromEntries(nulls) : this.#empties.get(JSON.stringify(path));
  }
}
