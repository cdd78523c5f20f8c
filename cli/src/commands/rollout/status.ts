import type { Binding, ClusterProgress, RolloutStatus } from '@flotilla/kinds/binding';
import { conditionOf, isConditionTrue } from '@flotilla/kube';
import { poll } from '../../client/api.ts';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { outputFlag, workloadFlags } from '../flags.ts';
import { currentRollout, findRollout, type WorkloadRollout } from './find.ts';

const NEXT_STEPS: Partial<Record<RolloutStatus['phase'], (subject: string) => string>> = {
  AwaitingApproval: (subject) => `To go on: flotilla rollout approve ${subject}`,
  Paused: (subject) => `To go on: flotilla rollout resume ${subject}`,
  Halted: (subject) => `Apply a fix; go back with flotilla rollout undo ${subject}; or go on as it is with resume`,
};

function stateOf({ name, healthy }: ClusterProgress, binding: Binding): string {
  if (healthy !== false) return healthy ? 'healthy' : 'held back';
  const refusal = binding.status?.aggregatedStatus?.find(({ clusterName }) => clusterName === name)?.appliedMessage;
  const fault = refusal ?? conditionOf(binding, 'Rendered')?.message;
  return fault ? `not applied: ${fault}` : 'not healthy';
}

function describe({ binding, rollout, subject }: WorkloadRollout): string {
  const { revision, phase, message, clusters = [] } = rollout;
  const rows = clusters.map((one) => [one.stage, one.name, String(one.revision), stateOf(one, binding)]);
  return [
    `${subject}, revision ${revision}: ${phase}. ${message}.`,
    rows.length > 0 && formatTable(['STAGE', 'CLUSTER', 'REVISION', 'STATE'], rows),
    rollout.overridesUndone && 'Earlier overrides stand in for the present ones, until those are edited.',
    NEXT_STEPS[phase]?.(`${subject} -n ${binding.metadata.namespace ?? ''}`),
  ]
    .filter(Boolean)
    .join('\n');
}

const isOver = ({ rollout: { phase }, binding }: WorkloadRollout) =>
  phase === 'Halted' || (phase === 'Complete' && isConditionTrue(binding, 'FullyApplied'));

async function showStatus(
  words: string[],
  options: WorkloadOptions & OutputOptions & { readonly watch?: boolean },
): Promise<void> {
  let found = await findRollout(words, options);
  let shown = '';
  await poll(Infinity, async () => {
    if (shown) found = await currentRollout(found.api, found.binding);
    const text = describe(found);
    if (text !== shown) print(found.rollout, options, () => [shown ? `\n${text}` : text]);
    shown = text;
    return !options.watch || isOver(found);
  });
  if (found.rollout.phase === 'Halted') process.exitCode = 1;
}

export const rolloutStatusCommand: CommandSpec = {
  usage: 'status <kind/name...>',
  description: 'show how far it is; fails if it has halted',
  flags: [outputFlag(), flag('-w, --watch', 'follow it until it is complete, or halts'), ...workloadFlags],
  examples: ['deployment/web -n shop --watch'],
  run: showStatus,
};
