import { type Difference, stringifyJson } from '@flotilla/model';
import { counted, paint, withNamespace } from '../output.ts';
import type { ClusterChange, WorkloadChange } from './outcome.ts';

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

const LONGEST_VALUE = 100;
const MARKS = { add: ['+', 'green'], remove: ['-', 'red'], change: ['~', 'yellow'], none: [' ', 'dim'] } as const;

export function planOf(workloads: readonly WorkloadChange[], notes: readonly string[]): Plan {
  const growth = workloads.flatMap(({ clusters }) => clusters.map(({ before = 0, after = 0 }) => after - before));
  const total = (sign: number) => growth.reduce((sum, one) => sum + Math.max(sign * one, 0), 0);
  const unplaceable = workloads.filter(({ problem }) => problem).length;
  const changed = workloads.filter(({ clusters }) => clusters.some(({ change }) => change !== 'none')).length;
  return { workloads, notes, summary: { changed, unplaceable, replicasAdded: total(1), replicasRemoved: total(-1) } };
}

function shown(value: unknown): string {
  const text = value === undefined ? '(none)' : stringifyJson(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

const differenceLine = ({ path, before, after }: Difference) =>
  paint(undefined, `      ${path}: ${shown(before)} → ${shown(after)}`);

function clusterLines({ name, change, before, after, differences }: ClusterChange, width: number): string[] {
  const [mark, style] = MARKS[change];
  const [was = 0, is = 0] = [before, after];
  const replicas =
    was === is
      ? is > 0
        ? counted(is, 'replica')
        : ''
      : `${was} → ${counted(is, 'replica')} (${is > was ? '+' : ''}${is - was})`;
  return [paint(style, `  ${mark} ${name.padEnd(width)}  ${replicas}`.trimEnd()), ...differences.map(differenceLine)];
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
