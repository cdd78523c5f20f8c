import type { Replies } from '@flotilla/api';
import { identityOf } from '@flotilla/kube';
import { ageOf } from '@flotilla/kube/kind';
import { Api } from '../client/api.ts';
import { parseWorkloadName, type WorkloadOptions } from '../client/workload.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parseCount } from '../command-line/parsers.ts';
import { type OutputOptions, print } from '../terminal/output.ts';
import { formatTable } from '../terminal/table.ts';
import { outputFlag, workloadFlags } from './flags.ts';

type Timeline = Replies['timeline'];
type Entry = Timeline['items'][number];

interface TimelineOptions extends WorkloadOptions, OutputOptions {
  readonly limit?: number;
  readonly withoutWorkloads?: boolean;
}

function authorOf({ user, impersonator, service = '', onBehalfOf }: Entry): string {
  if (user !== undefined) return impersonator ? `user ${impersonator} as ${user}` : `user ${user}`;
  return onBehalfOf ? `${service} service, for ${onBehalfOf}` : `${service} service`;
}

/** The latest is last, nearest to the prompt. */
function sectionsOf({ subject, items, total }: Timeline, { output }: OutputOptions): string[] {
  if (items.length === 0) return ['Nothing has been recorded.'];
  function whatOf({ subject: about, message }: Entry): string {
    if (identityOf(about) === identityOf(subject)) return message;
    const elsewhere = about.namespace && about.namespace !== subject.namespace ? ` in ${about.namespace}` : '';
    return `${about.kind} ${about.name}${elsewhere}: ${message}`;
  }
  const whenOf = ({ at }: Entry) => (output === 'wide' ? at : ageOf(at, Date.now()));
  const rows = items.toReversed().map((one) => [whenOf(one), authorOf(one), whatOf(one)]);
  return [
    formatTable([output === 'wide' ? 'TIME' : 'AGE', 'BY', 'WHAT'], rows),
    ...(total > items.length ? [`These are the latest ${items.length} of ${total}. --limit shows more.`] : []),
  ];
}

async function showTimeline(words: string[], options: TimelineOptions): Promise<void> {
  const api = await Api.open(options);
  const timeline = await api.ask('timeline', {
    ...parseWorkloadName(words),
    namespace: options.namespace ?? api.namespace,
    limit: options.limit,
    workloads: options.withoutWorkloads ? 'false' : undefined,
  });
  print(timeline, options, () => sectionsOf(timeline, options));
}

export const timelineCommand: CommandSpec = {
  usage: 'timeline <kind/name...>',
  description: 'say what has happened to a workload or a cluster, and who did it',
  flags: [
    flag('--limit <entries>', 'how many of the latest entries, up to 1000 (default: 50)', parseCount),
    flag('--without-workloads', "for a cluster, leave out its workloads' entries"),
    outputFlag('wide'),
    ...workloadFlags,
  ],
  examples: ['deployment/web -n shop', 'cluster/east --without-workloads'],
  run: showTimeline,
};
