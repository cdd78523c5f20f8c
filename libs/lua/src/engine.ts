import { createContext, Script } from 'node:vm';
import { messageOf } from '@flotilla/base';
import { numberAt, own, stringAt } from '@flotilla/base/json';
import { type CApi, loadCApi, type State, stringAtIndex, withCString } from './c-api.ts';
import { withoutGoto } from './goto.ts';
import { HOST_FUNCTIONS } from './host.ts';
import prelude from './prelude.lua?raw';
import { Values } from './values.ts';

const MAX_RUN_MS = 1000;
const MAX_MEMORY_BYTES = 64 << 20;
const OUT_OF_MEMORY = `the script asked for more than ${MAX_MEMORY_BYTES >> 20} MiB of memory`;
const MAX_PRINTED_LINES = 1000;
const MAX_MESSAGE_LENGTH = 1000;

export interface Job {
  readonly script: string;
  /** Without it, the script is only compiled. */
  readonly call?: { readonly name: string; readonly input: readonly unknown[]; readonly now: number };
}

export type Outcome = { readonly printed: readonly string[] } & (
  | { readonly results: readonly unknown[] }
  /** An engine that has been `exhausted` must not be used again. */
  | { readonly fault: string; readonly exhausted?: boolean }
);

interface Running {
  readonly values: Values;
  readonly printed: string[];
}

/** Only `vm`'s timeout stops a loop that catches errors, or a pattern match inside one C call. */
const timed = new Script('run()');

/** Runs scripts, each in a Lua state of its own. It blocks its thread while it does. */
export class Engine {
  readonly #allocator: number;
  readonly #host: number;
  readonly #context = createContext({});
  #running?: Running;
  #memory = { used: 0, limit: Infinity, wasRefused: false };

  private constructor(private readonly c: CApi) {
    this.#allocator = c.addFunction((_, block = 0, old = 0, size = 0) => this.#allocate(block, old, size), 'iiiii');
    this.#host = c.addFunction((state = 0) => this.#answer(state), 'ii');
  }

  static async load(): Promise<Engine> {
    return new Engine(await loadCApi());
  }

  run(job: Job): Outcome {
    const printed: string[] = [];
    const exhausted = (fault: string) => ({ printed, fault, exhausted: true });
    try {
      const run = () => this.#run(job, printed);
      const outcome = timed.runInContext(Object.assign(this.#context, { run }), { timeout: MAX_RUN_MS }) as Outcome;
      return this.#memory.wasRefused ? exhausted(OUT_OF_MEMORY) : outcome;
    } catch (error) {
      if (this.#memory.wasRefused) return exhausted(OUT_OF_MEMORY);
      const isTimeout = stringAt(error, 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      return exhausted(
        isTimeout ? `the script ran for more than ${MAX_RUN_MS / 1000} s` : `the script crashed: ${messageOf(error)}`,
      );
    }
  }

  #run({ script, call }: Job, printed: string[]): Outcome {
    const { c } = this;
    this.#memory = { used: 0, limit: Infinity, wasRefused: false };
    const state = c._lua_newstate(this.#allocator, 0);
    const values = new Values(c, state);
    this.#running = { values, printed };
    const outcome = (result: { results: unknown[] } | { fault: string }) => {
      c._lua_close(state);
      return { printed, ...result };
    };

    if (call) {
      c._luaL_openlibs(state);
      this.#load(state, 'prelude', prelude);
      c._lua_pushcclosure(state, this.#host, 0);
      values.push(Math.floor(call.now / 1000));
    }
    const fault = this.#compile(state, script);
    if (fault !== undefined) return outcome({ fault });
    if (!call) return outcome({ results: [] });
    values.push(call.name);
    for (const value of call.input) values.push(value, []);

    // The limit holds only inside the protected call, where running out is an error and not a panic.
    this.#memory.limit = this.#memory.used + MAX_MEMORY_BYTES;
    const hasFailed = c._lua_pcall(state, 4 + call.input.length, 3, 0) !== 0;
    this.#memory.limit = Infinity;
    if (hasFailed || !c._lua_toboolean(state, 1)) return outcome({ fault: this.#faultAt(state, hasFailed ? 1 : 2) });
    try {
      return outcome({ results: [values.read(2), values.read(3)] });
    } catch (error) {
      return outcome({ fault: messageOf(error) });
    }
  }

  /** Leaves the function on the stack, or returns why there is none. */
  #load(state: State, name: string, text: string): string | undefined {
    const { c } = this;
    const code = withCString(c, `=${name}`, (label) =>
      withCString(c, text, (start, length) => c._luaL_loadbuffer(state, start, length, label)),
    );
    return code === 0 ? undefined : this.#faultAt(state, -1);
  }

  #compile(state: State, script: string): string | undefined {
    // Lua would take this for bytecode, which it does not check.
    if (script.startsWith('\x1b')) return 'line 1: a script must be text';
    const fault = this.#load(state, 'script', script);
    if (fault === undefined || !/\bgoto\s|::\s*\w+\s*::/.test(script)) return fault;
    this.c._lua_settop(state, -2);
    let rewritten: string;
    try {
      rewritten = withoutGoto(script);
    } catch (error) {
      return `line ${numberAt(error, 'line') ?? 1}: ${messageOf(error).replace(/^\[[\d:]+\] /, '')}`;
    }
    return this.#load(state, 'script', rewritten);
  }

  #faultAt(state: State, index: number): string {
    return stringAtIndex(this.c, state, index)
      .slice(0, MAX_MESSAGE_LENGTH)
      .replace(/^script:(\d+):/, 'line $1:');
  }

  #allocate(block: number, old: number, size: number): number {
    const memory = this.#memory;
    const isRefused = size < 0 || (size > old && memory.used + size - old > memory.limit);
    memory.wasRefused ||= isRefused;
    if (isRefused) return 0;
    memory.used += size - old;
    if (size > 0) return this.c._realloc(block, size);
    this.c._free(block);
    return 0;
  }

  /** Lua's way in to the host functions. It gives true and the result, or false and a message. */
  #answer(state: State): number {
    const { values, printed } = this.#running as Running;
    let reply: [boolean, unknown];
    try {
      const [name, ...input] = Array.from({ length: this.c._lua_gettop(state) }, (_, index) => values.read(index + 1));
      if (name === 'print' && printed.length < MAX_PRINTED_LINES) {
        printed.push(input.join('\t').slice(0, MAX_MESSAGE_LENGTH));
      }
      reply = [true, own(HOST_FUNCTIONS, String(name))?.(...input)];
    } catch (error) {
      // Lua's own errors pass through here as values that are not an Error.
      if (!(error instanceof Error)) throw error;
      reply = [false, error.message];
    }
    for (const value of reply) values.push(value);
    return reply.length;
  }
}
