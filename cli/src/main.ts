#!/usr/bin/env node
import { run } from './run.ts';

// An agent loads none of the control plane, which would double its memory.
const { COMMANDS } = await (process.argv[2] === 'agent' ? import('./agent/command.ts') : import('./program.ts'));
await run(COMMANDS);
