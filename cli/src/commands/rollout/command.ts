import type { CommandSpec } from '../../command-line/command.ts';
import { approveCommand } from './approve.ts';
import { historyCommand } from './history.ts';
import { pauseCommand, resumeCommand } from './pause.ts';
import { rolloutStatusCommand } from './status.ts';
import { undoCommand } from './undo.ts';

export const rolloutCommand: CommandSpec = {
  usage: 'rollout',
  description: 'follow and steer a staged rollout',
  examples: ['status deployment/web -n shop --watch'],
  subcommands: [rolloutStatusCommand, historyCommand, approveCommand, pauseCommand, resumeCommand, undoCommand],
};
