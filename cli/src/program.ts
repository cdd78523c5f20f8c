// Every command, in the order of `flotilla --help`.
import { agentCommand } from './agent/command.ts';
import type { CommandGroups } from './command-line/command.ts';
import { adoptCommand } from './commands/adopt/command.ts';
import { applyCommand } from './commands/apply/command.ts';
import { acceptCommand } from './commands/clusters/accept.ts';
import { cordonCommand, drainCommand, uncordonCommand } from './commands/clusters/drain.ts';
import { joinCommand } from './commands/clusters/join.ts';
import { joinTokenCommand } from './commands/clusters/join-token.ts';
import { renewCommand } from './commands/clusters/renew.ts';
import { unjoinCommand } from './commands/clusters/unjoin.ts';
import { consoleCommand } from './commands/console.ts';
import { doctorCommand } from './commands/doctor.ts';
import { explainCommand } from './commands/explain/command.ts';
import { getCommand } from './commands/get/command.ts';
import { interpretCommand } from './commands/interpret/command.ts';
import { kubeconfigCommand } from './commands/kubeconfig.ts';
import { logsCommand } from './commands/logs.ts';
import { planCommand } from './commands/plan/command.ts';
import { podsCommand } from './commands/pods.ts';
import { rolloutCommand } from './commands/rollout/command.ts';
import { statusCommand } from './commands/status.ts';
import { timelineCommand } from './commands/timeline.ts';
import { tokenCommand } from './commands/token.ts';
import { backupCommand, restoreCommand } from './server/backup.ts';
import { demoCommand } from './server/demo/command.ts';
import { initCommand } from './server/init.ts';
import { rotateCommand } from './server/rotate/command.ts';
import { scheduleBackupsCommand } from './server/scheduled-backups.ts';
import { serveCommand } from './server/serve.ts';
import { upCommand } from './server/up.ts';

export const COMMANDS: CommandGroups = {
  'Workloads:': [
    statusCommand,
    explainCommand,
    timelineCommand,
    planCommand,
    applyCommand,
    adoptCommand,
    getCommand,
    podsCommand,
    logsCommand,
    kubeconfigCommand,
    consoleCommand,
    rolloutCommand,
    interpretCommand,
  ],
  'Clusters:': [joinCommand, unjoinCommand, renewCommand, cordonCommand, uncordonCommand, drainCommand],
  'Pull clusters:': [joinTokenCommand, acceptCommand, agentCommand],
  'The control plane:': [
    upCommand,
    serveCommand,
    demoCommand,
    doctorCommand,
    initCommand,
    backupCommand,
    scheduleBackupsCommand,
    restoreCommand,
    rotateCommand,
    tokenCommand,
  ],
};
