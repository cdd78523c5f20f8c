import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { outputFlag, workloadFlags } from '../flags.ts';
import { findRollout } from './find.ts';

async function showHistory(words: string[], options: WorkloadOptions & OutputOptions): Promise<void> {
  const { rollout } = await findRollout(words, options);
  const rows = rollout.history.map(({ revision, createdAt, completed, cause }) => {
    const state = revision === rollout.revision ? rollout.phase : completed ? 'Complete' : 'Superseded';
    return [String(revision), createdAt, state, cause];
  });
  print(rollout.history, options, () => [formatTable(['REVISION', 'CREATED', 'STATE', 'CAUSE'], rows)]);
}

export const historyCommand: CommandSpec = {
  usage: 'history <kind/name...>',
  description: 'list the revisions that are kept',
  flags: [outputFlag(), ...workloadFlags],
  examples: ['deployment/web -n shop'],
  run: showHistory,
};
