import { systemEnvironment } from '@flotilla/base';
import { ScriptPool } from '@flotilla/lua';

/** The build puts the worker beside the command. */
export const newScriptPool = (onPrint?: (line: string) => void): ScriptPool =>
  new ScriptPool(new URL('lua-worker.mjs', import.meta.url), systemEnvironment.clock, onPrint);
