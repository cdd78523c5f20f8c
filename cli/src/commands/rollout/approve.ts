import { perform, stepFor } from '@flotilla/actions';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { workloadFlags } from '../flags.ts';
import { dryRun, dryRunFlag, type DryRunOptions } from '../plan/dry-run.ts';
import { findRevision } from './find.ts';
import { follows } from './steering.ts';

async function approve(
  words: string[],
  options: WorkloadOptions & DryRunOptions & { readonly stage?: string },
): Promise<void> {
  const found = await findRevision(words, options);
  const { api, rollout, subject } = found;
  const step = stepFor(found, 'approve', options);
  const { stage } = step;
  if (options.dryRun) return dryRun(api, { subject: found, step });
  await perform(api, { subject: found, step });
  await follows(
    found,
    ({ revision, stages }) =>
      revision !== rollout.revision || !stages?.some((one) => one.name === stage && one.awaitsApproval),
  );
  console.log(`${subject}: stage ${stage} is approved for revision ${rollout.revision}`);
}

export const approveCommand: CommandSpec = {
  usage: 'approve <kind/name...>',
  description: 'let a stage begin',
  flags: [flag('--stage <name>', 'the stage, if not the next that needs approval'), dryRunFlag, ...workloadFlags],
  examples: ['release/shop -n shop', 'deployment/web -n shop --stage prod'],
  run: approve,
};
