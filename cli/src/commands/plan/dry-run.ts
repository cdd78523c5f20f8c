// `--dry-run` of an action. The server makes the plan, since a rollout's history does not leave it.
import { type Action, requestFor } from '@flotilla/actions';
import type { Replies } from '@flotilla/api';
import { counted, FlotillaError } from '@flotilla/base';
import { parseJson } from '@flotilla/base/json';
import type { Api } from '../../client/api.ts';
import { flag } from '../../command-line/flag.ts';
import { paint, print, printable } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { EXIT_UNPLACEABLE, section } from './print.ts';

type Plan = NonNullable<Replies['preview']['plan']>;

export interface DryRunOptions {
  readonly dryRun?: boolean;
}

export const dryRunFlag = flag('--dry-run', 'show what it would change, and change nothing');

function describeRollout({ revision, phase, message, clusters }: NonNullable<Plan['rollout']>): string {
  const rows = clusters.map(({ name, before, after }) => [
    name,
    ...[before, after].map((one) => String(one || 'none')),
  ]);
  const table = formatTable(['CLUSTER', 'REVISION NOW', 'THEN'], rows);
  return `${printable(`Revision ${revision} would be: ${phase}. ${message}.`)}\n${table}`;
}

function describeWorkload({ workload, problem, clusters, moreClusters, hidden }: Plan['workloads'][number]): string {
  const valueOf = (text: string | undefined) => (text === undefined ? undefined : parseJson(text));
  const changes = clusters.map(({ differences, ...rest }) => ({
    ...rest,
    differences: differences.map((one) => ({ ...one, before: valueOf(one.before), after: valueOf(one.after) })),
  }));
  return [
    section({ workload, problem, clusters: changes }),
    moreClusters > 0 && `  and ${counted(moreClusters, 'more cluster')}`,
    clusters.some(({ moreDifferences }) => moreDifferences > 0) && '  More fields change than are listed.',
    hidden && '  You may not read the fields that change.',
  ]
    .filter(Boolean)
    .join('\n');
}

function sectionsOf({ rollout, workloads, moreWorkloads, changed, unplaceable, notes }: Plan): string[] {
  const totals = [`${counted(changed, 'workload')} would change`, unplaceable > 0 && `${unplaceable} cannot be placed`];
  const listed = moreWorkloads > 0 ? ` The first ${workloads.length} are listed.` : '';
  return [
    rollout ? describeRollout(rollout) : '',
    ...workloads.map(describeWorkload),
    notes.map((note) => `Note: ${note}`).join('\n'),
    changed + unplaceable === 0
      ? 'Nothing would change on any cluster.'
      : paint('bold', `${totals.filter(Boolean).join('; ')}.${listed}`),
  ];
}

export async function dryRun(api: Api, action: Action): Promise<void> {
  const { plan, unavailable = '' } = await api.ask('preview', requestFor(action));
  if (!plan) throw new FlotillaError('ServiceUnavailable', `there is no preview: ${unavailable}`);
  print(plan, {}, sectionsOf);
  if (plan.unplaceable > 0) process.exitCode = EXIT_UNPLACEABLE;
}
