import { FlotillaError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { Steering } from '@flotilla/kinds/binding';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { workloadFlags } from '../flags.ts';
import { findRollout } from './find.ts';
import { annotate } from './steering.ts';

async function approve(words: string[], options: WorkloadOptions & { readonly stage?: string }): Promise<void> {
  const found = await findRollout(words, options);
  const { binding, rollout, subject } = found;
  const waiting = (rollout.stages ?? []).filter(({ awaitsApproval }) => awaitsApproval).map(({ name }) => name);
  const { stage = waiting[0] } = options;
  if (stage === undefined || !waiting.includes(stage)) {
    throw new FlotillaError(
      'BadRequest',
      `${subject}, revision ${rollout.revision}: ${waiting.length > 0 ? `only ${waiting.join(', ')} can be approved` : 'no stage needs approval'}`,
    );
  }
  const approved = [own(binding.metadata.annotations, Steering.approved), `${rollout.revision}/${stage}`];
  await annotate(found, { [Steering.approved]: approved.filter(Boolean).join() });
  console.log(`${subject}: stage ${stage} is approved for revision ${rollout.revision}`);
}

export const approveCommand: CommandSpec = {
  usage: 'approve <kind/name...>',
  description: 'let a stage begin',
  flags: [flag('--stage <name>', 'the stage, if not the next that needs approval'), ...workloadFlags],
  examples: ['deployment/web -n shop --stage prod'],
  run: approve,
};
