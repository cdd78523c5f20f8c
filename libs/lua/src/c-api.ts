// The part of Lua's C API that is used, straight from the WebAssembly module. The package's own marshalling is not.
import wasmoon from 'wasmoon-lua5.1';

type Pointer = number;
export type State = number;

export const REGISTRY = -10_000;
export const Type = { nil: 0, boolean: 1, number: 3, string: 4, table: 5 } as const;

export interface CApi {
  /** Replaced whenever the memory grows. */
  readonly HEAPU8: Uint8Array;
  readonly HEAPU32: Uint32Array;
  addFunction(callback: (...input: number[]) => number, signature: string): Pointer;
  _malloc(size: number): Pointer;
  _realloc(pointer: Pointer, size: number): Pointer;
  _free(pointer: Pointer): void;
  _lua_newstate(allocator: Pointer, data: Pointer): State;
  _lua_close(state: State): void;
  _luaL_openlibs(state: State): void;
  _luaL_loadbuffer(state: State, text: Pointer, length: number, name: Pointer): number;
  _luaL_ref(state: State, table: number): number;
  _lua_pcall(state: State, inputs: number, results: number, handler: number): number;
  _lua_checkstack(state: State, more: number): number;
  _lua_gettop(state: State): number;
  _lua_settop(state: State, top: number): void;
  _lua_type(state: State, index: number): number;
  _lua_toboolean(state: State, index: number): number;
  _lua_tonumber(state: State, index: number): number;
  _lua_tolstring(state: State, index: number, length: Pointer): Pointer;
  _lua_topointer(state: State, index: number): Pointer;
  _lua_pushnil(state: State): void;
  _lua_pushboolean(state: State, value: number): void;
  _lua_pushnumber(state: State, value: number): void;
  _lua_pushlstring(state: State, text: Pointer, length: number): void;
  _lua_pushvalue(state: State, index: number): void;
  _lua_pushcclosure(state: State, callback: Pointer, upvalues: number): void;
  _lua_createtable(state: State, items: number, fields: number): void;
  _lua_rawset(state: State, table: number): void;
  _lua_rawseti(state: State, table: number, index: number): void;
  _lua_next(state: State, table: number): number;
}

export const loadCApi = async (): Promise<CApi> => (await wasmoon.LuaApi.initialize()).module as CApi;

/** Lends the text, ended by a zero, for the length of the call. */
export function withCString<T>(c: CApi, text: string, use: (pointer: Pointer, length: number) => T): T {
  const bytes = Buffer.from(`${text}\0`);
  const pointer = c._malloc(bytes.length);
  c.HEAPU8.set(bytes, pointer);
  try {
    return use(pointer, bytes.length - 1);
  } finally {
    c._free(pointer);
  }
}

export function stringAtIndex(c: CApi, state: State, index: number): string {
  const length = c._malloc(4);
  const start = c._lua_tolstring(state, index, length);
  const text = Buffer.from(c.HEAPU8.buffer, start, c.HEAPU32[length / 4]).toString();
  c._free(length);
  return text;
}
