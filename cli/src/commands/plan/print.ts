import { type Difference, stringifyJson } from '@flotilla/base/json';
import { counted, paint, withNamespace } from '../../terminal/output.ts';
import type { ClusterChange, WorkloadChange } from './diff.ts';

export interface Plan {
  readonly workloads: readonly WorkloadChange[];
  readonly notes: readonly string[];
  readonly summary: {
    readonly changed: number;
    readonly unplaceable: number;
    readonly replicasAdded: number;
    readonly replicasRemoved: number;
  };
}

const MAX_VALUE_LENGTH = 100;
/** How much of what two long values share is shown before they part. */
const CONTEXT_LENGTH = 20;
const MARKS = {
  add: ['+', 'green'],
  remove: ['-', 'red'],
  change: ['~', 'yellow'],
  resume: ['~', 'yellow'],
  suspended: ['=', 'dim'],
  none: [' ', 'dim'],
} as const;

export function planOf(workloads: readonly WorkloadChange[], notes: readonly string[]): Plan {
  const growth = workloads.flatMap(({ clusters }) => clusters.map(({ before = 0, after = 0 }) => after - before));
  const total = (sign: number) => growth.reduce((sum, one) => sum + Math.max(sign * one, 0), 0);
  const unplaceable = workloads.filter(({ problem }) => problem).length;
  const changed = workloads.filter(({ clusters }) =>
    clusters.some(({ change }) => change !== 'none' && change !== 'suspended'),
  ).length;
  return { workloads, notes, summary: { changed, unplaceable, replicasAdded: total(1), replicasRemoved: total(-1) } };
}

/** Long values are cut to the stretch in which they begin to differ. */
function excerpts(before: string, after: string): string[] {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const start = Math.max(before.length, after.length) > MAX_VALUE_LENGTH ? Math.max(0, shared - CONTEXT_LENGTH) : 0;
  const end = start + MAX_VALUE_LENGTH;
  return [before, after].map(
    (text) => `${start > 0 ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`,
  );
}

const textOf = (value: unknown) => (value === undefined ? '(none)' : stringifyJson(value));

const differenceLine = ({ path, before, after }: Difference) =>
  paint(undefined, `      ${path}: ${excerpts(textOf(before), textOf(after)).join(' → ')}`);

function clusterLines({ name, change, before, after, share, differences }: ClusterChange, width: number): string[] {
  const [mark, style] = MARKS[change];
  const [was = 0, is = 0] = [before, after];
  const replicas =
    was === is
      ? is > 0
        ? counted(is, 'replica')
        : ''
      : `${was} → ${counted(is, 'replica')} (${is > was ? '+' : ''}${is - was})`;
  const remark =
    change === 'suspended'
      ? 'dispatching is suspended, so nothing is sent'
      : change === 'resume'
        ? 'dispatching resumes'
        : share !== undefined && `overridden from its share of ${share}`;
  const line = `  ${mark} ${name.padEnd(width)}  ${[replicas, remark].filter(Boolean).join('; ')}`;
  return [paint(style, line.trimEnd()), ...differences.map(differenceLine)];
}

function section({ workload, policy, previousPolicy, problem, stagedBy, clusters }: WorkloadChange): string {
  const holder = policy ? `policy ${policy}` : previousPolicy ? 'released' : '';
  const about = [holder, previousPolicy && `was ${previousPolicy}`, stagedBy && `staged by ${stagedBy}`]
    .filter(Boolean)
    .join(', ');
  const width = Math.max(...clusters.map(({ name }) => name.length));
  return [
    paint('bold', withNamespace(workload)) + (about && paint('dim', ` (${about})`)),
    ...(problem ? [paint('red', `  ! ${problem.reason}: ${problem.message}`)] : []),
    ...clusters.flatMap((cluster) => clusterLines(cluster, width)),
  ].join('\n');
}

export function sectionsOf({
  workloads,
  notes,
  summary: { changed, unplaceable, replicasAdded, replicasRemoved },
}: Plan): string[] {
  const parts = [
    `${counted(changed, 'workload')} would change`,
    replicasAdded + replicasRemoved > 0 &&
      `${counted(replicasAdded, 'replica')} would start and ${replicasRemoved} stop`,
    unplaceable > 0 && `${unplaceable} cannot be placed`,
  ];
  return [
    ...workloads.map(section),
    notes.map((note) => paint(undefined, `Note: ${note}`)).join('\n'),
    changed + unplaceable === 0
      ? 'Nothing would change on any cluster.'
      : paint('bold', `${parts.filter(Boolean).join('; ')}.`),
  ];
}
