import { perform, stepFor } from '@flotilla/actions';
import { FlotillaError } from '@flotilla/base';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { parseCount } from '../../command-line/parsers.ts';
import { workloadFlags } from '../flags.ts';
import { dryRun, dryRunFlag, type DryRunOptions } from '../plan/dry-run.ts';
import { findRevision } from './find.ts';
import { follows } from './steering.ts';

async function undo(
  words: string[],
  options: WorkloadOptions & DryRunOptions & { readonly toRevision?: number },
): Promise<void> {
  const found = await findRevision(words, options);
  const { api, rollout, subject } = found;
  const step = stepFor(found, 'undo', options);
  if (options.dryRun) return dryRun(api, { subject: found, step });
  await perform(api, { subject: found, step });
  if (!(await follows(found, ({ revision }) => revision !== rollout.revision))) {
    throw new FlotillaError(
      'ServiceUnavailable',
      'the undo is stored, but the binding service has not acted on it: see flotilla status',
    );
  }
  const pace = step.isAtOnce ? 'on every cluster' : 'stage by stage, since it was never completed';
  console.log(`${subject} goes back to revision ${step.toRevision}, ${pace}`);
}

export const undoCommand: CommandSpec = {
  usage: 'undo <kind/name...>',
  description: 'go back to an earlier revision, on every cluster at once',
  flags: [
    flag('--to-revision <n>', 'the revision, if not the last that was completed', parseCount),
    dryRunFlag,
    ...workloadFlags,
  ],
  examples: ['release/shop -n shop', 'deployment/web -n shop --to-revision 3'],
  run: undo,
};
