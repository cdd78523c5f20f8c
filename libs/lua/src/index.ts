// Runs users' Lua 5.1 scripts on worker threads, with limits on time and memory.
export type { Job } from './engine.ts';
export { ScriptPool } from './pool.ts';
