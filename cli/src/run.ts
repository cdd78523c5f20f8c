import { FlotillaError, messageOf } from '@flotilla/base';
import { Command } from 'commander';
import { version } from '../../package.json';
import { normalizeArguments } from './command-line/arguments.ts';
import { addCommand, type CommandGroups } from './command-line/command.ts';
import { printError } from './terminal/output.ts';

function newProgram(groups: CommandGroups): Command {
  const program = new Command('flotilla')
    .description("Places Kubernetes workloads on a fleet of clusters, with Karmada's API.")
    .version(version);
  for (const [heading, commands] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const command of commands) addCommand(program, command);
  }
  return program;
}

/** Runs the command that the process was started with. */
export async function run(groups: CommandGroups): Promise<void> {
  // Whatever reads the output, such as `head`, has seen enough.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
  const program = newProgram(groups);
  try {
    await program.parseAsync(normalizeArguments(program, process.argv.slice(2)), { from: 'user' });
  } catch (error) {
    // A stack trace is for a bug, not for a setting or a file that is wrong.
    const isExpected = error instanceof FlotillaError || (error instanceof Error && 'syscall' in error);
    if (isExpected) printError(messageOf(error));
    else console.error(error);
    process.exitCode = 1;
  }
}
