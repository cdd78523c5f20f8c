import { type Binding, type ClusterProgress, describeWait, type RolloutStatus } from '@flotilla/kinds/binding';
import { conditionOf, isConditionTrue } from '@flotilla/kube';
import { poll } from '../../client/api.ts';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { type OutputOptions, print, printable } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { outputFlag, workloadFlags } from '../flags.ts';
import { findRollout, type FoundRollout, refreshed } from './find.ts';

const NEXT_STEPS: Partial<Record<RolloutStatus['phase'], (subject: string) => string>> = {
  AwaitingApproval: (subject) => `To go on: flotilla rollout approve ${subject}`,
  Paused: (subject) => `To go on: flotilla rollout resume ${subject}`,
  Halted: (subject) => `Apply a fix; go back with flotilla rollout undo ${subject}; or go on as it is with resume`,
  Undone: (subject) => `Apply a fix, or try it again with flotilla rollout resume ${subject}`,
};

function faultOn(cluster: string, { status }: Binding): string | undefined {
  const refusal = status?.aggregatedStatus?.find(({ clusterName }) => clusterName === cluster)?.appliedMessage;
  const fault = refusal ?? conditionOf({ status }, 'Rendered')?.message;
  const wait = status?.waiting?.find(({ clusters }) => clusters.includes(cluster));
  return fault ? `not applied: ${fault}` : wait && `waits for ${describeWait(wait)}`;
}

function stateOf({ name, healthy, unhealthy }: ClusterProgress, found: FoundRollout): string {
  if (healthy !== false) return healthy ? 'healthy' : 'held back';
  if (unhealthy) return `not healthy: ${unhealthy.join(', ')}`;
  return (found.isRelease ? undefined : faultOn(name, found.holder)) ?? 'not healthy';
}

function describe(found: FoundRollout): string {
  const { holder, rollout, subject } = found;
  const { revision, phase, message, clusters = [], gathering } = rollout;
  const { namespace } = holder.metadata;
  const rows = clusters.map((one) => [one.stage, one.name, String(one.revision || 'none'), stateOf(one, found)]);
  const completion = found.isRelease ? conditionOf(found.holder, 'Complete') : undefined;
  return [
    printable(`${subject}, revision ${revision}: ${phase}. ${message}.`),
    rows.length > 0 && formatTable(['STAGE', 'CLUSTER', 'REVISION', 'STATE'], rows),
    completion?.status === 'False' && completion.message !== message && printable(`${completion.message}.`),
    rollout.overridesUndone && 'Earlier overrides stand in for the present ones, until those are edited.',
    !gathering && NEXT_STEPS[phase]?.(namespace ? `${subject} -n ${namespace}` : subject),
  ]
    .filter(Boolean)
    .join('\n');
}

const hasFailed = ({ haltedAt, gathering }: RolloutStatus) => haltedAt !== undefined && !gathering;

const isOver = ({ rollout, holder, isRelease }: FoundRollout) =>
  hasFailed(rollout) ||
  (rollout.phase === 'Complete' && isConditionTrue(holder, isRelease ? 'Complete' : 'FullyApplied'));

async function showStatus(
  words: string[],
  options: WorkloadOptions & OutputOptions & { readonly watch?: boolean },
): Promise<void> {
  let found = await findRollout(words, options);
  let shown = '';
  await poll(Infinity, async () => {
    if (shown) found = await refreshed(found);
    const text = describe(found);
    if (text !== shown) print(found.rollout, options, () => [shown ? `\n${text}` : text]);
    shown = text;
    return !options.watch || isOver(found);
  });
  if (hasFailed(found.rollout)) process.exitCode = 1;
}

export const rolloutStatusCommand: CommandSpec = {
  usage: 'status <kind/name...>',
  description: 'show how far it is; fails if it has halted or been undone',
  flags: [outputFlag(), flag('-w, --watch', 'follow it until it is complete, or halts'), ...workloadFlags],
  examples: ['release/shop -n shop --watch', 'deployment/web -n shop'],
  run: showStatus,
};
