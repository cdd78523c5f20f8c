import { counted } from '@flotilla/base';
import { compareText, stringifyJson } from '@flotilla/base/json';
import { differenceLine } from '../../terminal/difference.ts';
import { paint, withNamespace } from '../../terminal/output.ts';
import type { ClusterChange, WorkloadChange } from './diff.ts';
import type { Existing } from './takeover/outcome.ts';

export const EXIT_UNPLACEABLE = 3;

export interface Plan {
  readonly workloads: readonly WorkloadChange[];
  readonly notes: readonly string[];
  readonly summary: {
    readonly changed: number;
    readonly unplaceable: number;
    readonly replicasAdded: number;
    readonly replicasRemoved: number;
    /** The rest is about the objects that new copies meet on their members. */
    readonly replicasRestarted: number;
    readonly takenOver: number;
    readonly refused: number;
    /** The clusters on which more may stop or restart than is counted. */
    readonly uncounted: readonly string[];
  };
}

const MARKS = {
  add: ['+', 'green'],
  remove: ['-', 'red'],
  change: ['~', 'yellow'],
  resume: ['~', 'yellow'],
  suspended: ['=', 'dim'],
  none: [' ', 'dim'],
  takeover: ['>', 'yellow'],
  refused: ['!', 'red'],
  kept: [' ', 'dim'],
  unknown: ['?', 'yellow'],
} as const;

const isChanged = ({ change, existing }: ClusterChange) =>
  change !== 'none' && change !== 'suspended' && existing?.outcome !== 'refused' && existing?.outcome !== 'kept';

export function planOf(workloads: readonly WorkloadChange[], notes: readonly string[]): Plan {
  const growth = workloads.flatMap(({ clusters }) => clusters.map(({ before = 0, after = 0 }) => after - before));
  const total = (sign: number) => growth.reduce((sum, one) => sum + Math.max(sign * one, 0), 0);
  const unplaceable = workloads.filter(({ problem }) => problem).length;
  const changed = workloads.filter(({ clusters }) => clusters.some(isChanged)).length;
  const met = workloads.flatMap(({ clusters }) =>
    clusters.flatMap(({ name, existing }) => (existing ? { name, ...existing } : [])),
  );
  const summary = {
    changed,
    unplaceable,
    replicasAdded: total(1),
    replicasRemoved: total(-1),
    replicasRestarted: met.reduce((sum, { restarted = 0 }) => sum + restarted, 0),
    takenOver: met.filter(({ outcome }) => outcome === 'takeover').length,
    refused: met.filter(({ outcome }) => outcome === 'refused').length,
    uncounted: [...new Set(met.filter(({ stopped }) => stopped === undefined).map(({ name }) => name))].sort(
      compareText,
    ),
  };
  return { workloads, notes, summary };
}

const textOf = (value: unknown) => (value === undefined ? undefined : stringifyJson(value));

function remarkOn({ outcome, message, stopped, restarted, differences }: Existing): string | undefined {
  if (outcome !== 'takeover') return message;
  if (stopped === undefined || restarted === undefined) return 'takes over what is there, whose pods cannot be counted';
  if (stopped + restarted > 0) {
    return `takes over what runs there: ${counted(stopped, 'pod')} would stop and ${restarted} restart`;
  }
  return differences.length > 0 ? 'takes over what is there' : 'takes over what is there, unchanged';
}

function clusterLines(
  { name, change, before, after, share, differences, existing }: ClusterChange,
  width: number,
): string[] {
  const [mark, style] = MARKS[existing?.outcome ?? change];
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
  const line = `  ${mark} ${name.padEnd(width)}  ${[replicas, remark, existing && remarkOn(existing)].filter(Boolean).join('; ')}`;
  const shown = existing && existing.outcome !== 'unknown' ? existing.differences : differences;
  return [
    paint(style, line.trimEnd()),
    ...shown.map((one) => differenceLine(one.path, textOf(one.before), textOf(one.after))),
  ];
}

export function section({
  workload,
  policy,
  previousPolicy,
  problem,
  stagedBy,
  together,
  clusters,
}: WorkloadChange): string {
  const holder = policy ? `policy ${policy}` : previousPolicy ? 'released' : '';
  const about = [
    holder,
    previousPolicy && `was ${previousPolicy}`,
    stagedBy && `staged ${together ? 'with release' : 'by'} ${stagedBy}`,
  ]
    .filter(Boolean)
    .join(', ');
  const width = Math.max(...clusters.map(({ name }) => name.length));
  return [
    paint('bold', withNamespace(workload)) + (about && paint('dim', ` (${about})`)),
    ...(problem ? [paint('red', `  ! ${problem.reason}: ${problem.message}`)] : []),
    ...clusters.flatMap((cluster) => clusterLines(cluster, width)),
  ].join('\n');
}

function replicaTotals(summary: Plan['summary']): string | false {
  const { replicasAdded, replicasRemoved, replicasRestarted, takenOver, uncounted } = summary;
  const start = `${counted(replicasAdded, 'replica')} would start`;
  if (uncounted.length > 0) {
    const known = [
      replicasRemoved > 0 && `${replicasRemoved} stop`,
      replicasRestarted > 0 && `${replicasRestarted} restart`,
    ];
    const counts = [replicasAdded > 0 && `up to ${start}`, ...known.map((one) => one && `at least ${one}`)];
    return [...counts, `what would stop or restart on ${uncounted.join(', ')} is not known`].filter(Boolean).join('; ');
  }
  if (takenOver > 0) return `${start}, ${replicasRemoved} stop and ${replicasRestarted} restart`;
  return replicasAdded + replicasRemoved > 0 && `${start} and ${replicasRemoved} stop`;
}

export function sectionsOf({ workloads, notes, summary }: Plan): string[] {
  const { changed, unplaceable, refused } = summary;
  const parts = [
    `${counted(changed, 'workload')} would change`,
    replicaTotals(summary),
    unplaceable > 0 && `${unplaceable} cannot be placed`,
    refused > 0 && `${refused} ${refused === 1 ? 'copy' : 'copies'} would be refused`,
  ];
  return [
    ...workloads.map(section),
    notes.map((note) => paint(undefined, `Note: ${note}`)).join('\n'),
    changed + unplaceable + refused === 0
      ? 'Nothing would change on any cluster.'
      : paint('bold', `${parts.filter(Boolean).join('; ')}.`),
  ];
}
