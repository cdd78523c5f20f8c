import { perform, stepFor } from '@flotilla/actions';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { workloadFlags } from '../flags.ts';
import { dryRun, dryRunFlag, type DryRunOptions } from '../plan/dry-run.ts';
import { findRevision, findRollout } from './find.ts';
import { follows } from './steering.ts';

async function pause(words: string[], options: WorkloadOptions & DryRunOptions): Promise<void> {
  const found = await findRollout(words, options);
  const step = stepFor(found, 'pause');
  if (options.dryRun) return dryRun(found.api, { subject: found, step });
  await perform(found.api, { subject: found, step });
  console.log(`${found.subject} is paused`);
}

async function resume(words: string[], options: WorkloadOptions & DryRunOptions): Promise<void> {
  const found = await findRevision(words, options);
  const step = stepFor(found, 'resume');
  if (options.dryRun) return dryRun(found.api, { subject: found, step });
  await perform(found.api, { subject: found, step });
  await follows(found, ({ haltedAt }) => !step.haltedAt || haltedAt !== step.haltedAt);
  console.log(`${found.subject} is resumed`);
}

export const pauseCommand: CommandSpec = {
  usage: 'pause <kind/name...>',
  description: 'send changes to no more clusters',
  flags: [dryRunFlag, ...workloadFlags],
  examples: ['deployment/web -n shop'],
  run: pause,
};

export const resumeCommand: CommandSpec = {
  usage: 'resume <kind/name...>',
  description: 'go on after a pause or a halt, or try an undone revision again',
  flags: [dryRunFlag, ...workloadFlags],
  examples: ['deployment/web -n shop'],
  run: resume,
};
