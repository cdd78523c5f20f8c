export type { Job } from './engine.ts';
export { ScriptPool } from './pool.ts';
