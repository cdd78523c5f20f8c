// Every command, in the order of `flotilla --help`.
import { Command } from 'commander';
import { version } from '../../package.json';
import { addCommand, type CommandSpec } from './command-line/command.ts';
import { applyCommand } from './commands/apply/command.ts';
import { cordonCommand, drainCommand, uncordonCommand } from './commands/clusters/drain.ts';
import { joinCommand } from './commands/clusters/join.ts';
import { renewCommand } from './commands/clusters/renew.ts';
import { unjoinCommand } from './commands/clusters/unjoin.ts';
import { consoleCommand } from './commands/console.ts';
import { explainCommand } from './commands/explain.ts';
import { interpretCommand } from './commands/interpret/command.ts';
import { logsCommand } from './commands/logs.ts';
import { planCommand } from './commands/plan/command.ts';
import { podsCommand } from './commands/pods.ts';
import { rolloutCommand } from './commands/rollout/command.ts';
import { statusCommand } from './commands/status.ts';
import { tokenCommand } from './commands/token.ts';
import { backupCommand, restoreCommand } from './server/backup.ts';
import { demoCommand } from './server/demo/command.ts';
import { initCommand } from './server/init.ts';
import { serveCommand } from './server/serve.ts';
import { upCommand } from './server/up.ts';

const COMMANDS: Readonly<Record<string, readonly CommandSpec[]>> = {
  'Workloads:': [
    statusCommand,
    explainCommand,
    planCommand,
    applyCommand,
    podsCommand,
    logsCommand,
    consoleCommand,
    rolloutCommand,
    interpretCommand,
  ],
  'Clusters:': [joinCommand, unjoinCommand, renewCommand, cordonCommand, uncordonCommand, drainCommand],
  'The control plane:': [
    upCommand,
    serveCommand,
    demoCommand,
    initCommand,
    backupCommand,
    restoreCommand,
    tokenCommand,
  ],
};

export function newProgram(): Command {
  const program = new Command('flotilla')
    .description("Places Kubernetes workloads on a fleet of clusters, with Karmada's API.")
    .version(version);
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const command of commands) addCommand(program, command);
  }
  return program;
}
