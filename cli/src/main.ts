#!/usr/bin/env node
import { FlotillaError, messageOf } from '@flotilla/base';
import { normalizeArguments } from './command-line/arguments.ts';
import { newProgram } from './program.ts';
import { printError } from './terminal/output.ts';

// Whatever reads the output, such as `head`, has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const program = newProgram();
try {
  await program.parseAsync(normalizeArguments(program, process.argv.slice(2)), { from: 'user' });
} catch (error) {
  // A stack trace is for a bug, not for a setting or a file that is wrong.
  const isExpected = error instanceof FlotillaError || (error instanceof Error && 'syscall' in error);
  if (isExpected) printError(messageOf(error));
  else console.error(error);
  process.exitCode = 1;
}
